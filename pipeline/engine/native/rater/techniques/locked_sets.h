// The pattern behind naked sets, hidden sets and fish: n members whose options number n in all.
#pragma once

#include "../board.h"

namespace press {

using Options = std::array<Mask, kMaxSize>;  // by member

namespace detail {

template <class Visit>
bool extend_set(const Options& options, unsigned pool, int size, int wanted, Mask members,
                Mask covered, Visit& visit) {
  if (wanted == 0) return count(covered) == size && visit(members, covered);
  for (int member : Members(pool)) {
    const Mask wider = covered | options[member];
    if (count(wider) > size) continue;
    const unsigned lower = pool & (bit(member) - 1);
    if (extend_set(options, lower, size, wanted - 1, members | bit(member), wider, visit)) {
      return true;
    }
  }
  return false;
}

}  // namespace detail

// Calls `visit(members, covered)` on each locked set, by rising mask of members, until it returns
// true. A member needs two options or more.
template <class Visit>
bool any_locked_set(const Options& options, int member_count, int size, Visit visit) {
  Mask pool = 0;
  for (int member = 0; member < member_count; ++member) {
    const int option_count = count(options[member]);
    pool |= (option_count >= 2 && option_count <= size) << member;
  }
  return count(pool) >= size && detail::extend_set(options, pool, size, size, 0, 0, visit);
}

inline Options digits_by_position(const Board& board, int unit) {
  Options options{};
  for (int position = 0; position < board.geometry().size; ++position) {
    options[position] = board.candidates(board.geometry().units[unit].cells[position]);
  }
  return options;
}

inline Options positions_by_digit(const Board& board, int unit) {
  Options options;
  for (int digit = 0; digit < kMaxSize; ++digit) options[digit] = board.places(unit, digit);
  return options;
}

}  // namespace press

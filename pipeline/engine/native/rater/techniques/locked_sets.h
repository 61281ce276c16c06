// A locked set is n members that have only n options between them. In a naked set the members are
// cells and the options are digits. In a hidden set it is the other way round, and in a fish both
// are lines.
#pragma once

#include "../board.h"
#include "../mask_lanes.h"

namespace press {

namespace detail {

inline Mask members_with_two_to(int most, const Options& options) {
  return lanes_where(options, options, [most](auto some, auto) {
    const auto all_but_lowest = some & (some - 1);
    auto beyond = all_but_lowest;
    for (int taken = 1; taken < most; ++taken) beyond &= beyond - 1;
    return (all_but_lowest != 0) & (beyond == 0);
  });
}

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

// Calls `visit(members, covered)` on each locked set, in increasing order of the members' mask,
// until it returns true. Each member must have two or more options.
template <class Visit>
bool any_locked_set(const Options& options, int size, Visit visit) {
  const Mask pool = detail::members_with_two_to(size, options);
  return count(pool) >= size && detail::extend_set(options, pool, size, size, 0, 0, visit);
}

// Calls `visit(subset)` on each subset of `pool` with `size` members, in increasing order of mask,
// until it returns true.
template <class Visit>
bool any_subset(unsigned pool, int size, Visit&& visit, Mask chosen = 0) {
  if (size == 0) return visit(chosen);
  for (int member : Members(pool)) {
    if (any_subset(pool & (bit(member) - 1), size - 1, visit, chosen | bit(member))) return true;
  }
  return false;
}

inline Mask union_of(const Options& options, Mask members) {
  Mask all = 0;
  for (int member : Members(members)) all |= options[member];
  return all;
}

inline Options digits_by_position(const Board& board, int unit) {
  Options options{};
  for (int position = 0; position < board.layout().size; ++position) {
    options[position] = board.candidates(board.layout().units[unit].cells[position]);
  }
  return options;
}

// Returns a digit's places in each line. Lines are counted from unit `first`, which is the first
// column or the first row. A position in a line is also the number of the line that crosses there.
inline Options places_by_line(const Board& board, int first, int digit) {
  Options options{};
  for (int line = 0; line < board.layout().size; ++line) {
    options[line] = board.places(first + line, digit);
  }
  return options;
}

inline CellSet cells_of_lines(const Layout& layout, int first, Mask lines) {
  CellSet cells;
  for (int line : Members(lines)) cells = cells | layout.units[first + line].cell_set;
  return cells;
}

}  // namespace press

// The bivalue universal grave (BUG) is a board on which every open cell has two candidates, and
// every candidate has two places in each of its units. The candidates that one solution leaves
// unused would form a second solution, so a BUG is a deadly pattern.
#include "extra_candidates.h"
#include "techniques.h"

namespace press {
namespace {

constexpr int kLargestBugSet = 6;

// For each open cell, the two candidates that it has in the BUG.
using BugPairs = std::array<Mask, kMaxCells>;

// Returns the extra digits of one of the `polyvalue` cells, which have three or more candidates.
// A digit is extra if some unit does not have exactly two places for it, and no other of those
// places is polyvalue. The scale looks no further than this, so it misses some true BUGs.
Mask evident_extras(const Board& board, int cell, CellSet polyvalue) {
  polyvalue.remove(cell);
  Mask extras = 0;
  for (Seat seat : board.layout().seats[cell]) {
    Mask unshared = board.candidates(cell);
    for (int other : polyvalue& board.layout().units[seat.unit].cell_set) {
      unshared &= ~board.candidates(other);
    }
    for (int digit : Members(unshared)) {
      if (!is_pair(board.places(seat.unit, digit))) extras |= bit(digit);
    }
  }
  return extras;
}

bool has_each_digit_twice_or_never(const Board& board, const BugPairs& pairs, int unit) {
  Mask once = 0, twice = 0, more = 0;
  for (int position : Members(board.open_positions(unit))) {
    const Mask pair = pairs[board.layout().units[unit].cells[position]];
    more |= twice & pair;
    twice |= once & pair;
    once |= pair;
  }
  return once == twice && !more;
}

// Returns what is left of the board without its evident extras, if that is a BUG.
std::optional<BugPairs> underlying_bug(const Board& board, const CellSet& polyvalue) {
  BugPairs pairs;
  for (int cell : polyvalue) {
    pairs[cell] = board.candidates(cell) & ~evident_extras(board, cell, polyvalue);
    if (!is_pair(pairs[cell])) return {};
  }
  for (int cell : board.open_cells() - polyvalue) pairs[cell] = board.candidates(cell);
  for (int unit = 0; unit < board.layout().unit_count; ++unit) {
    if (!has_each_digit_twice_or_never(board, pairs, unit)) return {};
  }
  return pairs;
}

// Type 4. Two cells of a unit have all the extras, and their pairs share one digit, which has no
// other place in the unit. One cell takes an extra and the other takes that digit, so neither takes
// the other digit of its pair.
Finding find_bug_locked_digit(const Board& board, const DeadlyPattern& bug, const BugPairs& pairs) {
  const CellSet& cells = bug.extras.cells;
  if (cells.size() != 2) return {};
  const Mask shared = pairs[cells.at(0)] & pairs[cells.at(1)];
  if (!is_single(shared)) return {};
  return in_shared_units(board.layout(), cells, [&](int unit) {
    Step step = bug.step(4);
    step.units = {unit};
    for (int cell : cells) step.removals.push_back({cell, lowest(pairs[cell] & ~shared)});
    return step;
  });
}

// Type 3. An earlier unit is preferred to a smaller set.
Finding find_bug_naked_set(const Board& board, const DeadlyPattern& bug) {
  const Mask digits = bug.extras.digits;
  if (is_single(digits)) return {};
  return in_shared_units(board.layout(), bug.extras.cells, [&](int unit) -> Finding {
    for (int size = count(digits); size <= kLargestBugSet; ++size) {
      if (Finding step = find_naked_set_with_extras(board, bug, unit, size, digits)) return step;
    }
    return {};
  });
}

Finding deduce_from_bug(const Board& board, const Extras& extras, const BugPairs& pairs) {
  if (!extras.cells.has_several()) return lone_extra_step(board, {Technique::kBug, 56, extras});
  const DeadlyPattern bug{Technique::kBug, 57, extras};
  if (Finding step = find_shared_extra(board, bug)) return step;
  if (Finding step = find_bug_locked_digit(board, bug, pairs)) return step;
  return find_bug_naked_set(board, bug);
}

}  // namespace

Finding find_bug(const Board& board) {
  Extras extras{.cells = board.open_cells() - board.cells_with_up_to(2)};
  if (extras.cells.empty()) return {};
  const std::optional<BugPairs> pairs = underlying_bug(board, extras.cells);
  if (!pairs) return {};
  for (int cell : extras.cells) extras.digits |= board.candidates(cell) & ~(*pairs)[cell];
  Finding step = deduce_from_bug(board, extras, *pairs);
  if (step) {
    step->cells = listed(extras.cells);
    step->digits = extras.digits;
  }
  return step;
}

}  // namespace press

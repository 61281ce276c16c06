// What unique loops and the BUG have in common. Each is a deadly pattern, which a puzzle with one
// solution can never reach. So of the extra candidates that keep the board from the pattern, at
// least one is true. The conventional types 1 to 4 are the ways to draw a conclusion from that.
#pragma once

#include "../step.h"
#include "locked_sets.h"

namespace press {

// The cells that have extra candidates, and all the digits of those candidates.
struct Extras {
  CellSet cells;
  Mask digits = 0;
};

// A deadly pattern that only its extras prevent.
struct DeadlyPattern {
  Technique technique;
  int base_value;
  Extras extras;

  // Returns a step of the given type that does not remove anything yet.
  Step step(int type) const {
    return {.technique = technique, .value = base_value, .variant = type};
  }
};

// Calls `find(unit)` on each unit that holds all the cells, in the order of a cell's seats, until
// it returns a step.
template <class Find>
Finding in_shared_units(const Layout& layout, const CellSet& cells, Find find) {
  for (Seat seat : layout.seats[cells.first()]) {
    if (!(cells - layout.units[seat.unit].cell_set).empty()) continue;
    if (Finding step = find(seat.unit)) return step;
  }
  return {};
}

// Type 1. If only one cell has extras, it cannot take either digit of its pair.
inline Step lone_extra_step(const Board& board, const DeadlyPattern& pattern) {
  Step step = pattern.step(1);
  step.remove(board, pattern.extras.cells, ~pattern.extras.digits);
  return step;
}

// Type 2. If the extras are all one digit, a cell that sees all of them cannot take that digit.
inline Finding find_shared_extra(const Board& board, const DeadlyPattern& pattern) {
  const auto& [cells, digits] = pattern.extras;
  if (!is_single(digits)) return {};
  Step step = pattern.step(2);
  step.remove(board, board.layout().common_peers(cells), digits);
  if (step.removals.empty()) return {};
  return step;
}

// Type 3. The extras lie in one unit and act as a single cell, which forms a naked set with
// `size - 1` helpers. Each helper adds 0.1 to the value. The scale counts the set only if the
// helpers hold all the `required` digits between them.
inline Finding find_naked_set_with_extras(const Board& board, const DeadlyPattern& pattern,
                                          int unit, int size, Mask required) {
  const Extras& extras = pattern.extras;
  const Unit& where = board.layout().units[unit];
  const Options options = digits_by_position(board, unit);
  const Mask others = board.open_positions(unit) & ~where.positions_of(extras.cells);
  Mask eligible = 0;
  for (int position : Members(others)) {
    if (count(options[position] | extras.digits) <= size) eligible |= bit(position);
  }
  Finding found;
  any_subset(eligible, size - 1, [&](Mask helpers) {
    const Mask held = union_of(options, helpers), digits = held | extras.digits;
    if (count(digits) != size || (required & ~held)) return false;
    if (!(union_of(options, others & ~helpers) & digits)) return false;
    found = pattern.step(3);
    found->value += size - 1;
    found->units = {unit};
    found->helpers = listed(where.cells_at(helpers));
    found->remove(board, where.cells_at(others & ~helpers), digits);
    return true;
  });
  return found;
}

}  // namespace press

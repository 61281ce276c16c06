// A deadly loop is a set of cells that all have the same two candidates and can be given two
// colours, so that each unit holds either no cell of the set or one of each colour. If those cells
// took only the two digits, swapping the digits would give a second solution.
#pragma once

#include "extra_candidates.h"

namespace press {

struct DeadlyLoop {
  Mask pair;
  CellSet cells = {};
  Extras extras = {};
};

namespace detail {

// Part of a deadly loop, with the units in which it has a cell of each colour.
struct PartialLoop : DeadlyLoop {
  std::array<UnitSet, 2> units_by_colour = {};

  // Returns false if a unit now has the colour twice, or if the loop now has extras that no type
  // can use, which is to say several digits in more than two cells.
  bool add(const Board& board, int cell, int colour) {
    UnitSet units;
    for (Seat seat : board.layout().seats[cell]) units.add(seat.unit);
    if (!(units_by_colour[colour] & units).empty()) return false;
    units_by_colour[colour] = units_by_colour[colour] | units;
    cells.add(cell);
    const Mask extra_digits = board.candidates(cell) & ~pair;
    if (!extra_digits) return true;
    extras.cells.add(cell);
    extras.digits |= extra_digits;
    return is_single(extras.digits) || extras.cells.size() <= 2;
  }
};

// A unit that has only one colour needs a cell of the other. The search picks one such unit and
// tries each cell that the pool has there, so it reaches no set twice.
template <class Visit>
void complete_loop(const Board& board, const PartialLoop& loop, const CellSet& pool, Visit& visit) {
  const UnitSet unbalanced = loop.units_by_colour[0] ^ loop.units_by_colour[1];
  if (unbalanced.empty()) return visit(loop);
  const int unit = unbalanced.first();
  const int missing_colour = loop.units_by_colour[0].has(unit);
  for (int cell : (pool & board.layout().units[unit].cell_set) - loop.cells) {
    PartialLoop larger = loop;
    if (larger.add(board, cell, missing_colour)) complete_loop(board, larger, pool, visit);
  }
}

}  // namespace detail

// Calls `visit(loop)` once on each connected deadly loop that has a bivalue cell, provided that its
// extras are all one digit or lie in two cells at most. Each is grown from its first bivalue cell.
template <class Visit>
void for_each_deadly_loop(const Board& board, Visit visit) {
  CellSet available = board.open_cells();
  for (int first : board.cells_with_up_to(2)) {
    available.remove(first);
    CellSet pool = available;
    for (int digit : Members(board.candidates(first))) pool = pool & board.cells_for(digit);
    if (!(pool & board.layout().peer_set[first]).has_several()) continue;
    detail::PartialLoop loop{{board.candidates(first)}};
    loop.add(board, first, 0);
    detail::complete_loop(board, loop, pool, visit);
  }
}

}  // namespace press

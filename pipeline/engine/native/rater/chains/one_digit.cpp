#include "one_digit.h"

namespace press {
namespace {

// Takes the cells as true, and goes on with the hidden singles among the places that are left.
bool is_contradicted(const Layout& layout, CellSet places, CellSet on, UnitSet open_units) {
  do {
    for (int cell : on) {
      if (!places.has(cell)) return true;
      places = places - layout.peer_set[cell];
      for (Seat seat : layout.seats[cell]) open_units.remove(seat.unit);
    }
    on = {};
    for (int unit : open_units) {
      const CellSet left = places & layout.units[unit].cell_set;
      if (left.empty()) return true;
      on = on | (left.has_several() ? CellSet() : left);
    }
  } while (!on.empty());
  return false;
}

}  // namespace

// If one end of a chain is off, the other is on, so a place that sees both ends is false.
bool has_x_chain(const Board& board, int digit) {
  const Layout& layout = board.layout();
  std::array<CellSet, kMaxCells> partners;
  CellSet linked;
  for (int unit = 0; unit < layout.unit_count; ++unit) {
    if (!is_pair(board.places(unit, digit))) continue;
    const CellSet pair = board.cells_for(digit) & layout.units[unit].cell_set;
    for (int cell : pair) partners[cell] = partners[cell] | (pair - layout.alone[cell]);
    linked = linked | pair;
  }
  for (int start : linked) {
    const CellSet targets = board.cells_for(digit) & layout.peer_set[start];
    CellSet off = layout.alone[start], waiting = off;
    while (!waiting.empty()) {
      CellSet on, seen;
      for (int cell : waiting) on = on | partners[cell];
      for (int cell : on) seen = seen | layout.peer_set[cell];
      if (!(seen & targets).empty()) return true;
      waiting = (seen & linked) - off;
      off = off | waiting;
    }
  }
  return false;
}

CellSet nishio_starts(const Board& board, int digit) {
  const Layout& layout = board.layout();
  const CellSet& places = board.cells_for(digit);
  UnitSet open_units;
  for (int unit = 0; unit < layout.unit_count; ++unit)
    open_units.add_if(board.places(unit, digit), unit);
  CellSet starts;
  for (int cell : places) {
    const CellSet& alone = layout.alone[cell];
    starts.add_if(is_contradicted(layout, places, alone, open_units) ||
                      is_contradicted(layout, places - alone, {}, open_units),
                  cell);
  }
  return starts;
}

}  // namespace press

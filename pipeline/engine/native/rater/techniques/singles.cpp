// Singles: a cell that only one digit can take, or a digit that only one cell of a unit can take.
#include <utility>

#include "techniques.h"

namespace press {

Finding find_full_house(const Board& board) {
  const Layout& layout = board.layout();
  for (int unit = 0; unit < layout.unit_count; ++unit) {
    if (!is_single(board.open_positions(unit))) continue;
    const int cell = layout.units[unit].cells[lowest(board.open_positions(unit))];
    const Candidate last{cell, lowest(board.candidates(cell))};
    return Step{
        .technique = Technique::kFullHouse, .value = 10, .placement = last, .units = {unit}};
  }
  return {};
}

Finding find_hidden_single(const Board& board) {
  const Layout& layout = board.layout();
  for (int unit = 0; unit < layout.unit_count; ++unit) {
    const Mask digits = board.hidden_singles(unit);
    if (!digits) continue;
    const int digit = lowest(digits);
    const int cell = board.only_place(unit, digit);
    return Step{.technique = Technique::kHiddenSingle,
                .value = layout.units[unit].kind == UnitKind::kBox ? 12 : 15,
                .placement = Candidate{cell, digit},
                .units = {unit}};
  }
  return {};
}

bool place_full_houses(Board& board) {
  const CellSet before = board.open_cells();
  for (bool placed = true; std::exchange(placed, false);) {
    for (int unit = 0; unit < board.layout().unit_count; ++unit) {
      if (!is_single(board.open_positions(unit))) continue;
      const int cell = board.layout().units[unit].cells[lowest(board.open_positions(unit))];
      board.place(cell, lowest(board.candidates(cell)));
      placed = true;
    }
  }
  return board.open_cells() != before;
}

bool place_hidden_singles(Board& board, int units) {
  const CellSet before = board.open_cells();
  // The units are visited in a ring, until a whole turn has found nothing.
  for (int unit = 0, quiet = 0; quiet < units; unit = unit + 1 < units ? unit + 1 : 0, ++quiet) {
    while (const Mask digits = board.hidden_singles(unit)) {
      board.place(board.only_place(unit, lowest(digits)), lowest(digits));
      quiet = 0;
    }
  }
  return board.open_cells() != before;
}

Finding find_naked_single(const Board& board) {
  const CellSet cells = board.naked_singles();
  if (cells.empty()) return {};
  const Candidate only{cells.first(), lowest(board.candidates(cells.first()))};
  return Step{.technique = Technique::kNakedSingle, .value = 23, .placement = only};
}

}  // namespace press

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
    if (!board.hidden_singles()[unit]) continue;
    const int digit = lowest(board.hidden_singles()[unit]);
    const int cell = board.only_place(unit, digit);
    return Step{.technique = Technique::kHiddenSingle,
                .value = layout.units[unit].kind == UnitKind::kBox ? 12 : 15,
                .placement = Candidate{cell, digit},
                .units = {unit}};
  }
  return {};
}

void place_hidden_singles(Board& board) {
  for (bool placed = true; std::exchange(placed, false);) {
    for (int unit = 0; unit < board.layout().unit_count; ++unit) {
      while (const Mask digits = board.hidden_singles()[unit]) {
        board.place(board.only_place(unit, lowest(digits)), lowest(digits));
        placed = true;
      }
    }
  }
}

Finding find_naked_single(const Board& board) {
  const CellSet cells = board.naked_singles();
  if (cells.empty()) return {};
  const Candidate only{cells.first(), lowest(board.candidates(cells.first()))};
  return Step{.technique = Technique::kNakedSingle, .value = 23, .placement = only};
}

}  // namespace press

// The steps that place a digit: a sum with one open cell, and the classic singles. Those are found
// here without the cost of a classic step, since they are most of a path.
#include "techniques.h"

namespace press::killer {

bool find_last_cell(CagedBoard&, Sum& sum, Deduction& found) {
  found.placement = {sum.plus.first(), sum.total - 1};
  found.sums.push_back(&sum);
  return true;
}

bool find_naked_single(CagedBoard& board, Budget&, Deduction& found) {
  const CellSet cells = board.board().naked_singles();
  if (cells.empty()) return false;
  found.placement = {cells.first(), lowest(board.candidates(cells.first()))};
  return true;
}

bool find_hidden_single(CagedBoard& board, Budget&, Deduction& found) {
  for (int unit = 0; unit < kUnits; ++unit) {
    const Mask digits = board.board().hidden_singles(unit);
    if (!digits) continue;
    found.placement = {board.board().only_place(unit, lowest(digits)), lowest(digits)};
    found.unit = unit;
    return true;
  }
  return false;
}

}  // namespace press::killer

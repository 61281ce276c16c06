// Lets the classic techniques work on a killer's board. They know only its units. Unique loops and
// BUG are left out, because the swap on which they rest would seldom keep the sums.
#pragma once

#include "../../rater/chains/chains.h"
#include "../../rater/techniques/techniques.h"
#include "../deduction.h"

namespace press::killer {

// The step takes the rung's value in place of its classic one.
inline bool adopt(Finding step, Deduction& found) {
  if (step) step->value = found.value;
  found.pattern = std::move(step);
  return found.pattern.has_value();
}

template <Finding (*find)(const Board&)>
bool classic(CagedBoard& board, Budget&, Deduction& found) {
  return adopt(find(board.board()), found);
}

template <Finding (*find)(const Board&, Scope, int, Technique, int), int size>
bool classic(CagedBoard& board, Budget&, Deduction& found) {
  Scope everywhere{{}, kAllDigits};
  for (int unit = 0; unit < kUnits; ++unit) everywhere.units.add(unit);
  return adopt(find(board.board(), everywhere, size, found.technique, found.value), found);
}

inline bool classic_chain(CagedBoard& board, Budget& budget, Deduction& found) {
  Mask digits = board.board().layout().all_digits;
  return adopt(find_simple_chain(board.board(), budget, digits), found);
}

}  // namespace press::killer

// The propagation that the digger's searches share. It runs on the rater's board, and so shares
// nothing with the general solver that checks the result.
#pragma once

#include <utility>

#include "../rater/board.h"

namespace press {

// Places every single, and tells `on_place(cell, digit)` of each. Returns false at a contradiction.
template <class OnPlace>
bool settle(Board& board, OnPlace on_place) {
  const auto place = [&](int cell, int digit) {
    board.place(cell, digit);
    on_place(cell, digit);
  };
  for (bool placed = true; std::exchange(placed, false);) {
    for (int unit = 0; unit < board.layout().unit_count; ++unit) {
      while (const Mask digits = board.hidden_singles(unit)) {
        place(board.only_place(unit, lowest(digits)), lowest(digits));
        placed = true;
      }
    }
    for (int cell : board.naked_singles()) {
      if (!board.candidates(cell)) return false;
      place(cell, lowest(board.candidates(cell)));
      placed = true;
    }
  }
  for (int unit = 0; unit < board.layout().unit_count; ++unit) {
    int placeable = 0;
    for (Mask places : board.places(unit)) placeable += places != 0;
    if (placeable < count(board.open_positions(unit))) return false;
  }
  return true;
}

}  // namespace press

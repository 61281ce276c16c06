// A puzzle's pencil marks, seen by cell, by unit and by digit.
#pragma once

#include "../grid.h"
#include "lone_digits.h"

namespace press {

// A mask for each digit or position of a unit. Sixteen in any build, to fill whole vectors.
using Options = std::array<Mask, 16>;

class Board {
 public:
  // The puzzle must have no clash.
  Board(const Layout& layout, Grid puzzle);

  const Layout& layout() const { return *layout_; }
  const CellSet& open_cells() const { return open_cells_; }
  bool is_solved() const { return open_cells_.empty(); }

  Mask candidates(int cell) const { return candidates_[cell]; }
  const CellSet& cells_for(int digit) const { return cells_for_[digit]; }
  // Positions within a unit.
  Mask places(int unit, int digit) const { return places_[unit][digit]; }
  const Options& places(int unit) const { return places_[unit]; }
  Mask open_positions(int unit) const { return open_positions_[unit]; }
  const LoneDigits& lone_digits() const { return lone_digits_; }
  // The cell of a lone digit.
  int only_place(int unit, int digit) const {
    return layout_->units[unit].cells[lowest(places_[unit][digit])];
  }

  // The open cells with so many candidates at most, which is three or fewer.
  CellSet cells_with_up_to(int most) const {
    std::array<CellSet, 4> beyond{};  // the cells with more than 0, 1, 2 and 3 candidates
    for (int digit = 0; digit < layout_->size; ++digit) {
      for (int n = most; n > 0; --n) beyond[n] = beyond[n] | (beyond[n - 1] & cells_for_[digit]);
      beyond[0] = beyond[0] | cells_for_[digit];
    }
    return open_cells_ - beyond[most];
  }

  CellSet naked_singles() const { return cells_with_up_to(1); }

  void place(int cell, int digit);

  // The candidate must be there.
  void remove(int cell, int digit) {
    candidates_[cell] ^= bit(digit);
    cells_for_[digit].remove(cell);
    for (Seat seat : layout_->seats[cell]) {
      const Mask left = places_[seat.unit][digit] ^= seat.position;
      lone_digits_[seat.unit] = (lone_digits_[seat.unit] & ~bit(digit)) | is_single(left) << digit;
    }
  }

 private:
  const Layout* layout_;
  CellSet open_cells_;
  std::array<Mask, kMaxCells> candidates_{};
  std::array<CellSet, kMaxSize> cells_for_{};
  std::array<Options, kMaxUnits> places_{};
  std::array<Mask, kMaxUnits> open_positions_{};
  LoneDigits lone_digits_;
};

}  // namespace press

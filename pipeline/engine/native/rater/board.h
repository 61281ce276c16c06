// A puzzle's candidates, which can be looked up by cell, by unit and by digit.
#pragma once

#include "../grid.h"
#include "hidden_singles.h"

namespace press {

// One mask for each digit of a unit, or for each position in it. There are sixteen in every build,
// so that they fill whole SIMD vectors.
using Options = std::array<Mask, 16>;

class Board {
 public:
  // The puzzle must not repeat a digit in any unit.
  Board(const Layout& layout, Grid puzzle);

  const Layout& layout() const { return *layout_; }
  const CellSet& open_cells() const { return open_cells_; }
  bool is_solved() const { return open_cells_.empty(); }

  Mask candidates(int cell) const { return candidates_[cell]; }
  const CellSet& cells_for(int digit) const { return cells_for_[digit]; }
  // These return the positions within a unit at which a digit is a candidate.
  Mask places(int unit, int digit) const { return places_[unit][digit]; }
  const Options& places(int unit) const { return places_[unit]; }
  Mask open_positions(int unit) const { return open_positions_[unit]; }
  const HiddenSingles& hidden_singles() const { return hidden_singles_; }
  // Returns the cell of a digit that has only one place in the unit.
  int only_place(int unit, int digit) const {
    return layout_->units[unit].cells[lowest(places_[unit][digit])];
  }

  // Returns the open cells that have at most `most` candidates. The limit must be three or less.
  CellSet cells_with_up_to(int most) const {
    std::array<CellSet, 4> more_than{};  // Entry n has the cells with more than n candidates.
    for (int digit = 0; digit < layout_->size; ++digit) {
      for (int n = most; n > 0; --n) {
        more_than[n] = more_than[n] | (more_than[n - 1] & cells_for_[digit]);
      }
      more_than[0] = more_than[0] | cells_for_[digit];
    }
    return open_cells_ - more_than[most];
  }

  CellSet naked_singles() const { return cells_with_up_to(1); }

  void place(int cell, int digit);

  // The cell must still have the candidate.
  void remove(int cell, int digit) {
    candidates_[cell] ^= bit(digit);
    cells_for_[digit].remove(cell);
    for (Seat seat : layout_->seats[cell]) {
      const Mask left = places_[seat.unit][digit] ^= seat.position;
      Mask& singles = hidden_singles_[seat.unit];
      singles = (singles & ~bit(digit)) | is_single(left) << digit;
    }
  }

 private:
  const Layout* layout_;
  CellSet open_cells_;
  std::array<Mask, kMaxCells> candidates_{};
  std::array<CellSet, kMaxSize> cells_for_{};
  std::array<Options, kMaxUnits> places_{};
  std::array<Mask, kMaxUnits> open_positions_{};
  HiddenSingles hidden_singles_;
};

}  // namespace press

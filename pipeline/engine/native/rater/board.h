// A puzzle's pencil marks, seen by cell, by unit and by digit.
#pragma once

#include "../grid.h"

namespace press {

class Board {
 public:
  // The puzzle must have no clash.
  Board(const Geometry& geometry, Grid puzzle);

  const Geometry& geometry() const { return *geometry_; }
  const CellSet& open_cells() const { return open_cells_; }
  bool is_solved() const { return open_cells_.empty(); }

  Mask candidates(int cell) const { return candidates_[cell]; }
  const CellSet& cells_for(int digit) const { return cells_for_[digit]; }
  // Positions within a unit.
  Mask places(int unit, int digit) const { return places_[unit][digit]; }
  const std::array<Mask, kMaxSize>& places(int unit) const { return places_[unit]; }
  Mask open_positions(int unit) const { return open_positions_[unit]; }
  // The digits with exactly one place in a unit.
  Mask lone_digits(int unit) const { return lone_digits_[unit]; }

  CellSet naked_singles() const {
    CellSet once, twice;
    for (int digit = 0; digit < geometry_->size; ++digit) {
      twice = twice | (once & cells_for_[digit]);
      once = once | cells_for_[digit];
    }
    return once - twice;
  }

  // The open cells with so many candidates at most.
  CellSet cells_with_up_to(int most) const {
    CellSet cells;
    for (int cell : open_cells_) {
      if (count(candidates_[cell]) <= most) cells.add(cell);
    }
    return cells;
  }

  void place(int cell, int digit);

  // The candidate must be there.
  void remove(int cell, int digit) {
    candidates_[cell] ^= bit(digit);
    cells_for_[digit].remove(cell);
    for (Seat seat : geometry_->seats[cell]) {
      const Mask left = places_[seat.unit][digit] ^= seat.position;
      lone_digits_[seat.unit] = (lone_digits_[seat.unit] & ~bit(digit)) | is_single(left) << digit;
    }
  }

 private:
  const Geometry* geometry_;
  CellSet open_cells_;
  std::array<Mask, kMaxCells> candidates_{};
  std::array<CellSet, kMaxSize> cells_for_{};
  std::array<std::array<Mask, kMaxSize>, kMaxUnits> places_{};
  std::array<Mask, kMaxUnits> open_positions_{}, lone_digits_{};
};

}  // namespace press

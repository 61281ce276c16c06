// A puzzle's candidates, which can be looked up by cell, by unit and by digit.
#pragma once

#include "../grid.h"
#include "mask_lanes.h"

namespace press {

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
  // Returns the digits that have exactly one place in the unit.
  Mask hidden_singles(int unit) const {
    return lanes_where(places_[unit], places_[unit], [](auto places, auto) {
      return (places != 0) & ((places & (places - 1)) == 0);
    });
  }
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

  // Tells `on_removal(peer)` of each peer that loses the digit.
  void place(int cell, int digit, auto on_removal) {
    const CellSet filled = layout_->alone[cell];
    for (int peer : cells_for_[digit] & layout_->peer_set[cell]) {
      on_removal(peer);
      candidates_[peer] ^= bit(digit);
      for (Seat seat : layout_->seats[peer]) places_[seat.unit][digit] ^= seat.position;
    }
    cells_for_[digit] = cells_for_[digit] - layout_->peer_set[cell];
    for (int other = 0; other < layout_->size; ++other)
      cells_for_[other] = cells_for_[other] - filled;
    open_cells_ = open_cells_ - filled;
    candidates_[cell] = 0;
    for (Seat seat : layout_->seats[cell]) {
      open_positions_[seat.unit] ^= seat.position;
      for_all_digits(places_[seat.unit],
                     [&](WideMasks places, WideMasks) { return places & Mask(~seat.position); });
    }
  }

  void place(int cell, int digit) {
    place(cell, digit, [](int) {});
  }

  // The cell must still have the candidate.
  void remove(int cell, int digit) {
    candidates_[cell] ^= bit(digit);
    cells_for_[digit].remove(cell);
    for (Seat seat : layout_->seats[cell]) places_[seat.unit][digit] ^= seat.position;
  }

 private:
  const Layout* layout_;
  CellSet open_cells_;
  std::array<Mask, (kMaxCells + 15) / 16 * 16> candidates_{};  // It fills whole vectors.
  std::array<CellSet, kMaxSize> cells_for_{};
  alignas(WideMasks) std::array<Options, kMaxUnits> places_{};
  std::array<Mask, kMaxUnits> open_positions_{};
};

}  // namespace press

#include "board.h"

namespace press {

Board::Board(const Layout& layout, Grid puzzle) : layout_(&layout) {
  std::array<Mask, kMaxUnits> given{};
  const CellSet clues = clues_in(puzzle);
  for (int cell : clues) {
    for (Seat seat : layout.seats[cell]) given[seat.unit] |= kBitOfSymbol[puzzle[cell]];
  }
  open_cells_ = layout.all_cells - clues;
  for (int cell : open_cells_) {
    Mask candidates = layout.all_digits;
    for (Seat seat : layout.seats[cell]) candidates &= ~given[seat.unit];
    candidates_[cell] = candidates;
    for (Seat seat : layout.seats[cell]) {
      open_positions_[seat.unit] |= seat.position;
      for_all_digits(places_[seat.unit], [&](WideMasks places, WideMasks digits) {
        return places | (WideMasks((digits & candidates) == digits) & seat.position);
      });
    }
  }
  for (int digit = 0; digit < layout.size; ++digit) {
    const auto has_digit = [&](Masks digits, Masks) { return (digits & bit(digit)) != 0; };
    for (int first = 0; first < layout.cell_count; first += 16) {
      const Mask* const cells = &candidates_[first];
      cells_for_[digit].add_from(first, lanes_where(cells, cells, has_digit));
    }
  }
}

}  // namespace press

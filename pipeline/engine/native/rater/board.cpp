#include "board.h"

namespace press {

Board::Board(const Layout& layout, Grid puzzle) : layout_(&layout) {
  std::array<Mask, kMaxUnits> given{};
  for (int first = 0; first < layout.cell_count; first += 16) {
    Mask blanks = 0;
    for (int cell = first; cell < std::min(first + 16, layout.cell_count); ++cell) {
      blanks |= (puzzle[cell] == kBlank) << (cell - first);
      const Mask clue = kBitOfSymbol[puzzle[cell]];
      for (Seat seat : layout.seats[cell]) given[seat.unit] |= clue;
    }
    open_cells_.add_from(first, blanks);
  }
  for (int cell : open_cells_) {
    Mask candidates = layout.all_digits;
    for (Seat seat : layout.seats[cell]) candidates &= ~given[seat.unit];
    candidates_[cell] = candidates;
    for (Seat seat : layout.seats[cell]) {
      open_positions_[seat.unit] |= seat.position;
      for_all_digits(places_[seat.unit], [&](Masks places, Masks digits) {
        return places | (Masks((digits & candidates) == digits) & seat.position);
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

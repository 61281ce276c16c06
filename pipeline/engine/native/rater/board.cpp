#include "board.h"

namespace press {

Board::Board(const Layout& layout, Grid puzzle) : layout_(&layout) {
  std::array<Mask, kMaxUnits> given{};
  for (int cell = 0; cell < layout.cell_count; ++cell) {
    if (puzzle[cell] == kBlank) open_cells_.add(cell);
    const Mask clue = puzzle[cell] == kBlank ? 0 : bit(digit_of(puzzle[cell]));
    for (Seat seat : layout.seats[cell]) given[seat.unit] |= clue;
  }
  std::array<Mask, kMaxUnits> once{}, twice{};
  for (int cell : open_cells_) {
    Mask candidates = layout.all_digits;
    for (Seat seat : layout.seats[cell]) candidates &= ~given[seat.unit];
    candidates_[cell] = candidates;
    for (int digit : Members(candidates)) cells_for_[digit].add(cell);
    for (Seat seat : layout.seats[cell]) {
      open_positions_[seat.unit] |= seat.position;
      twice[seat.unit] |= once[seat.unit] & candidates;
      once[seat.unit] |= candidates;
      for (int digit : Members(candidates)) places_[seat.unit][digit] |= seat.position;
    }
  }
  for (int unit = 0; unit < layout.unit_count; ++unit) {
    hidden_singles_[unit] = once[unit] & ~twice[unit];
  }
}

void Board::place(int cell, int digit) {
  for (int candidate : Members(candidates_[cell])) remove(cell, candidate);
  for (int peer : cells_for_[digit] & layout_->peer_set[cell]) remove(peer, digit);
  open_cells_.remove(cell);
  for (Seat seat : layout_->seats[cell]) open_positions_[seat.unit] ^= seat.position;
}

}  // namespace press

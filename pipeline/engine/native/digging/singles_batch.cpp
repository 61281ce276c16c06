#include "singles_batch.h"

namespace press {

SinglesBatch::Lanes SinglesBatch::finished_by(Singles singles) const {
  const Position position = settled(singles);
  Word finished = ~Word{};
  for (int cell = 0; cell < layout_.cell_count; ++cell) finished &= position.filled[cell];
  return std::bit_cast<Lanes>(finished);
}

std::array<SinglesBatch::Lanes, kMaxCells> SinglesBatch::left_by(Singles singles) const {
  const Position position = settled(singles);
  std::array<Lanes, kMaxCells> blank;
  for (int cell = 0; cell < layout_.cell_count; ++cell)
    blank[cell] = std::bit_cast<Lanes>(~position.filled[cell]);
  return blank;
}

SinglesBatch::Position SinglesBatch::settled(Singles singles) const {
  Position position = clues_;
  ByCell naked{};
  while (sweep(position, singles, naked)) {
  }
  return position;
}

// Places the singles of each digit in turn. `naked` holds the cells that the previous sweep found
// to have one candidate. Returns false once a further sweep would change nothing.
bool SinglesBatch::sweep(Position& position, Singles singles, ByCell& naked) const {
  const int units = singles == Singles::kInBoxes ? layout_.box_count : layout_.unit_count;
  ByCell candidate, any_digit{}, several_digits{};
  Word progress{};
  for (int digit = 0; digit < layout_.size; ++digit) {
    ByUnit& holds = position.holds[digit];
    for (int cell = 0; cell < layout_.cell_count; ++cell) {
      Word barred = position.filled[cell];
      for (Seat seat : layout_.seats[cell]) barred |= holds[seat.unit];
      candidate[cell] = ~barred;
      several_digits[cell] |= any_digit[cell] & ~barred;
      any_digit[cell] |= ~barred;
    }
    ByUnit lone{};
    for (int unit = 0; unit < units; ++unit) {
      Word once{}, twice{};
      for (int i = 0; i < layout_.size; ++i) {
        twice |= once & candidate[layout_.units[unit].cells[i]];
        once |= candidate[layout_.units[unit].cells[i]];
      }
      lone[unit] = once & ~twice;
    }
    for (int cell = 0; cell < layout_.cell_count; ++cell) {
      Word placed = naked[cell];
      for (Seat seat : layout_.seats[cell]) placed |= lone[seat.unit];
      placed &= candidate[cell];
      position.filled[cell] |= placed;
      for (Seat seat : layout_.seats[cell]) holds[seat.unit] |= placed;
      progress |= placed;
    }
  }
  for (int cell = 0; cell < layout_.cell_count && singles == Singles::kAll; ++cell) {
    naked[cell] = any_digit[cell] & ~several_digits[cell] & ~position.filled[cell];
    progress |= naked[cell];
  }
  return !std::bit_cast<Lanes>(progress).empty();
}

}  // namespace press

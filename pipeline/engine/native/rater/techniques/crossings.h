// What pointing and claiming ask of a crossing.
#pragma once

#include <cstring>

#include "../board.h"

namespace press {

// The digits that the crossing locks and that still have places in the rest of its target.
// Eight digits are tested in each vector step.
inline Mask locked_digits(const Board& board, const Crossing& crossing) {
  using Masks = Mask __attribute__((vector_size(16)));
  Masks sources[2], targets[2], digits{}, bits = {1, 2, 4, 8, 16, 32, 64, 128};
  std::memcpy(sources, board.places(crossing.source).data(), sizeof sources);
  std::memcpy(targets, board.places(crossing.target).data(), sizeof targets);
  for (int half = 0; half < 2; ++half, bits <<= 8) {
    const Masks places = sources[half];
    const auto locked =
        ((places & (places - 1)) != 0) & ((places & Mask(~crossing.in_source)) == 0);
    digits |= bits & Masks(locked & ((targets[half] & Mask(~crossing.in_target)) != 0));
  }
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(digits);
  return (low | high) * 0x0001000100010001 >> 48;  // sums the four masks, which share no bit
}

inline bool is_pointing(const Geometry& geometry, const Crossing& crossing) {
  return geometry.units[crossing.source].kind == UnitKind::kBox;
}

inline CellSet rest_of_target(const Geometry& geometry, const Crossing& crossing) {
  return geometry.units[crossing.target].cell_set - geometry.units[crossing.source].cell_set;
}

}  // namespace press

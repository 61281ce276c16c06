// Tries eight combinations at once, one in each lane of a SIMD vector.
#pragma once

#include <span>

#include "../rater/mask_lanes.h"
#include "combinations.h"

namespace press::killer {

constexpr int kCombinationLanes = 8;

inline Masks lanes_of(const Combinations& combinations, int first) {
  Masks digits;
  std::memcpy(&digits, &combinations.items[first], sizeof digits);
  return digits;
}

inline Mask in_any_lane(Masks masks) {
  const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(masks);
  const uint32_t folded = (low | high) | (low | high) >> 32;
  return folded | folded >> 16;
}

// Each cell has those digits of a combination that it can take. This narrows them once by naked and
// hidden singles, and empties the lanes that cannot be filled. It returns a mask of the others.
inline Masks narrow_by_singles(Masks combinations, std::span<Masks> cells) {
  Masks once{}, twice{}, naked{}, fails{};
  for (Masks digits : cells) {
    const Masks single = digits & Masks((digits & (digits - 1)) == 0);
    fails |= Masks(digits == 0) | (naked & single);
    naked |= single;
    twice |= once & digits;
    once |= digits;
  }
  const Masks fits = Masks((fails | (once ^ combinations)) == 0);
  for (Masks& digits : cells) {
    const Masks hidden = digits & ~twice;
    const Masks untaken = digits & ~(naked & Masks((digits & (digits - 1)) != 0));
    digits = fits & (hidden | (untaken & Masks(hidden == 0)));
  }
  return fits;
}

}  // namespace press::killer

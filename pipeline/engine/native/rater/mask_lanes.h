// Runs one test on all sixteen masks of a unit at once, with SIMD instructions.
#pragma once

#include "../bits.h"
#include "../vectors.h"

namespace press {

// One mask for each digit of a unit, or for each position in it. There are sixteen in every build,
// so that they fill whole SIMD vectors.
using Options = std::array<Mask, 16>;

using Masks = Mask __attribute__((vector_size(16)));

// Returns those of the first sixteen indices at which `test(a, b)` holds. The test is given eight
// masks from each array at a time.
template <class Test>
Mask lanes_where(const Mask* a, const Mask* b, Test test) {
  Masks a_halves[2], b_halves[2];
  std::memcpy(a_halves, a, sizeof a_halves);
  std::memcpy(b_halves, b, sizeof b_halves);
  const auto low = test(a_halves[0], b_halves[0]), high = test(a_halves[1], b_halves[1]);
#ifdef __SSE2__
  return _mm_movemask_epi8(_mm_packs_epi16(__m128i(low), __m128i(high)));
#else
  constexpr Masks kBits = {1, 2, 4, 8, 16, 32, 64, 128};
  const Masks bits = (Masks(low) & kBits) | (Masks(high) & kBits << 8);
  const auto [first, second] = std::bit_cast<std::array<uint64_t, 2> >(bits);
  // The multiplication adds up four masks, which have no bit in common.
  return (first | second) * 0x0001000100010001 >> 48;
#endif
}

template <class Test>
Mask lanes_where(const Options& a, const Options& b, Test test) {
  return lanes_where(a.data(), b.data(), test);
}

// Applies `change(masks, their digits)` to the masks of all sixteen digits.
inline void for_all_digits(Options& options, auto change) {
  constexpr Masks kLowDigits = {1, 2, 4, 8, 16, 32, 64, 128};
  for (int first : {0, 8}) {
    Masks masks;
    std::memcpy(&masks, &options[first], sizeof masks);
    masks = change(masks, kLowDigits << first);
    std::memcpy(&options[first], &masks, sizeof masks);
  }
}

}  // namespace press

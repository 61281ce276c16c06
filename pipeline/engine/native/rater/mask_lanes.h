// Runs one test on all sixteen masks of a unit at once, with SIMD instructions.
#pragma once

#include "../bits.h"
#include "../vectors.h"

namespace press {

// One mask for each digit of a unit, or for each position in it. There are sixteen in every build,
// so that they fill whole SIMD vectors.
using Options = std::array<Mask, 16>;

using Masks = Mask __attribute__((vector_size(16)));
using WideMasks = Mask __attribute__((vector_size(kVectorBytes > 16 ? 32 : 16)));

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

// Does the same for the masks of two units. A test that takes any vector gets all sixteen at once,
// if this build has vectors so wide.
template <class Test>
Mask lanes_where(const Options& a, const Options& b, Test test) {
#ifdef __AVX2__
  if constexpr (std::is_invocable_v<Test, WideMasks, WideMasks>) {
    const auto found = __m256i(test(std::bit_cast<WideMasks>(a), std::bit_cast<WideMasks>(b)));
    return _mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(found), _mm256_extracti128_si256(found, 1)));
  }
#endif
  return lanes_where(a.data(), b.data(), test);
}

// Applies `change(masks, their digits)` to the masks of all sixteen digits.
inline void for_all_digits(Options& options, auto change) {
  constexpr Options kDigits = [] {
    Options digits;
    for (int digit = 0; digit < 16; ++digit) digits[digit] = bit(digit);
    return digits;
  }();
  for (size_t first = 0; first < options.size(); first += sizeof(WideMasks) / sizeof(Mask)) {
    WideMasks masks, digits;
    std::memcpy(&masks, &options[first], sizeof masks);
    std::memcpy(&digits, &kDigits[first], sizeof digits);
    masks = change(masks, digits);
    std::memcpy(&options[first], &masks, sizeof masks);
  }
}

}  // namespace press

// The widest vector that this build can use, and the operations on vectors that C++ lacks.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace press {

#if defined(__AVX512F__)
constexpr int kVectorBytes = 64;
#elif defined(__AVX2__)
constexpr int kVectorBytes = 32;
#else
constexpr int kVectorBytes = 16;  // SSE2 and NEON vectors are this wide.
#endif

using Words = uint32_t __attribute__((vector_size(kVectorBytes)));
constexpr int kWordLanes = kVectorBytes / 4;

// Returns a bit for each lane whose word is zero.
inline uint32_t zero_lanes(Words words) {
#if defined(__AVX512F__)
  return _mm512_testn_epi32_mask(__m512i(words), __m512i(words));
#elif defined(__AVX2__)
  return _mm256_movemask_ps(__m256(words == 0));
#elif defined(__SSE2__)
  return _mm_movemask_ps(__m128(words == 0));
#else
  uint32_t lanes = 0;
  for (int lane = 0; lane < kWordLanes; ++lane) lanes |= uint32_t{words[lane] == 0} << lane;
  return lanes;
#endif
}

// Returns a bit for each byte that a comparison of sixteen bytes has set.
inline uint16_t set_bytes(auto flags) {
#ifdef __SSE2__
  return _mm_movemask_epi8(__m128i(flags));
#else
  uint16_t bytes = 0;
  for (int byte = 0; byte < 16; ++byte) bytes |= (flags[byte] & 1) << byte;
  return bytes;
#endif
}

}  // namespace press

// Sets how large a grid this build of the kernel can hold.
//
// The same sources are compiled twice. The portable build takes any layout. The AVX2 build takes
// only the classic grid, so that its sizes are constants, its sets small and its loops unrolled.
#pragma once

#include <cstdint>

namespace press {

#ifdef PRESS_CLASSIC_ONLY

constexpr int kMaxSize = 9, kMaxUnits = 27, kMaxSeats = 3;

struct Dimensions {
  Dimensions(int, int, int) {}
  static constexpr int box_height = 3, box_width = 3, size = 9, cell_count = 81, unit_count = 27;
  static constexpr uint16_t all_digits = 0777;
};

#else

constexpr int kMaxSize = 16, kMaxUnits = 3 * kMaxSize + 2, kMaxSeats = 5;

struct Dimensions {
  Dimensions(int box_height, int box_width, int unit_count)
      : box_height(box_height), box_width(box_width), unit_count(unit_count) {}
  int box_height, box_width, unit_count;
  int size = box_height * box_width, cell_count = size * size;
  uint16_t all_digits = size <= kMaxSize ? (1 << size) - 1 : 0;
};

#endif

constexpr int kMaxCells = kMaxSize * kMaxSize;

}  // namespace press

// Sets how large a grid this build of the kernel can hold.
//
// The same sources are compiled for several capacities. The general one takes any square grid. Two
// take only the classic grid or only 9x9 grids, so that their sizes are constants, their sets small
// and their loops unrolled. One takes only the samurai, so that no other kind pays for its size.
#pragma once

#include <cstdint>

namespace press {

#if defined(PRESS_CLASSIC_ONLY)

constexpr int kMaxSize = 9, kMaxCells = 81, kMaxUnits = 27, kMaxSeats = 3, kMaxLines = 9;
using CellNumber = uint8_t;

struct Dimensions {
  Dimensions(int, int, int) {}
  static constexpr int box_height = 3, box_width = 3, size = 9, cell_count = 81, unit_count = 27;
  static constexpr int grid_count = 1, box_count = 9, line_count = 9;
  static constexpr uint16_t all_digits = 0777;
};

#elif defined(PRESS_NINE_ONLY)

constexpr int kMaxSize = 9, kMaxCells = 81, kMaxUnits = 36, kMaxSeats = 5, kMaxLines = 9;
using CellNumber = uint8_t;

struct Dimensions {
  Dimensions(int, int, int unit_count) : unit_count(unit_count) {}
  int unit_count;
  static constexpr int box_height = 3, box_width = 3, size = 9, cell_count = 81;
  static constexpr int grid_count = 1, box_count = 9, line_count = 9;
  static constexpr uint16_t all_digits = 0777;
};

#elif defined(PRESS_SAMURAI_ONLY)

constexpr int kMaxSize = 9, kMaxCells = 369, kMaxUnits = 131, kMaxSeats = 5, kMaxLines = 33;
using CellNumber = uint16_t;

struct Dimensions {
  Dimensions(int, int, int) {}
  static constexpr int box_height = 3, box_width = 3, size = 9, cell_count = 369, unit_count = 131;
  static constexpr int grid_count = 5, box_count = 41, line_count = 33;
  static constexpr uint16_t all_digits = 0777;
};

#else

constexpr int kMaxSize = 16, kMaxCells = 256, kMaxUnits = 50, kMaxSeats = 5, kMaxLines = 16;
using CellNumber = uint8_t;

struct Dimensions {
  Dimensions(int box_height, int box_width, int unit_count)
      : box_height(box_height), box_width(box_width), unit_count(unit_count) {}
  int box_height, box_width, unit_count;
  int size = box_height * box_width, cell_count = size * size;
  static constexpr int grid_count = 1;
  int box_count = size, line_count = size;
  uint16_t all_digits = size <= kMaxSize ? (1 << size) - 1 : 0;
};

#endif

}  // namespace press

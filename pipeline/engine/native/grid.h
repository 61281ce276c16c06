// A grid is held as text, row by row, with '.' for a blank and 1-9 or A-G for a digit.
#pragma once

#include <string_view>

#include "layout.h"
#include "vectors.h"

namespace press {

using Grid = std::string_view;

constexpr char kBlank = '.';
constexpr char symbol_of(int digit) { return "123456789ABCDEFG"[digit]; }
constexpr int digit_of(char symbol) { return symbol <= '9' ? symbol - '1' : symbol - 'A' + 9; }

// This gives the bit of each symbol's digit, and none for a blank.
constexpr auto kBitOfSymbol = [] {
  std::array<Mask, 128> bits{};
  for (int digit = 0; digit < 16; ++digit) bits[symbol_of(digit)] = bit(digit);
  return bits;
}();

enum class Status : uint8_t { kUnique, kMultiple, kUnsolvable, kInvalid, kGaveUp };

constexpr const char* word_for(Status status) {
  return std::array{"unique", "multiple", "unsolvable", "invalid",
                    "gave-up"}[static_cast<int>(status)];
}

inline CellSet clues_in(Grid grid) {
  using Symbols = char __attribute__((vector_size(16)));
  CellSet clues;
  size_t cell = 0;
  for (Symbols symbols; cell + 16 <= grid.size(); cell += 16) {
    std::memcpy(&symbols, &grid[cell], sizeof symbols);
    clues.add_from(cell, set_bytes(symbols != kBlank));
  }
  for (; cell < grid.size(); ++cell) clues.add_if(grid[cell] != kBlank, cell);
  return clues;
}

inline bool has_clash(const Layout& layout, Grid grid) {
  std::array<Mask, kMaxUnits> seen{};
  for (int cell : clues_in(grid)) {
    const Mask digit = bit(digit_of(grid[cell]));
    for (Seat seat : layout.seats[cell]) {
      if (seen[seat.unit] & digit) return true;
      seen[seat.unit] |= digit;
    }
  }
  return false;
}

constexpr int kUncounted = 3;  // This replaces the count of solutions if the search gave up.

inline Status status_of(const Layout& layout, Grid grid, int solution_count) {
  if (solution_count == kUncounted) return Status::kGaveUp;
  if (solution_count > 0) return solution_count == 1 ? Status::kUnique : Status::kMultiple;
  return has_clash(layout, grid) ? Status::kInvalid : Status::kUnsolvable;
}

}  // namespace press

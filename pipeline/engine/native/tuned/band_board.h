// Holds the candidates of one 9x9 position, with the three bands laid over one another.
//
// A word holds the three cells that stand at the same place in each band, ten bits apart. So
// whatever is done to one band is done to all three. The tenth bit of each cell is a guard that
// catches carries and borrows, so that one addition or subtraction serves all three cells.
#pragma once

#include <array>
#include <bit>

#include "../vectors.h"

namespace press::tuned {

constexpr int kBandSize = 27;
constexpr uint32_t kDigits = 0777;
constexpr uint32_t kEachBand = 1 | 1 << 10 | 1 << 20;
constexpr uint32_t kAllDigits = kDigits * kEachBand;
constexpr uint32_t kGuards = kEachBand << 9;

// These work on a word or on a vector of words.
constexpr auto guards_of_filled(auto cells) { return (cells + kAllDigits) & kGuards; }
constexpr auto digits_under(auto guards) { return guards - (guards >> 9); }
// No cell may be empty.
constexpr auto without_lowest_digits(auto cells) { return cells & (cells - kEachBand); }

// A set of cells, with a word for each band.
using Cells = std::array<uint32_t, 3>;

// Some digits in one cell, as they lie on a board.
struct Place {
  int word;
  uint32_t digits;

  static constexpr Place of(int cell, uint32_t digits) {
    return {cell % kBandSize, digits << cell / kBandSize * 10};
  }
};

struct alignas(kVectorBytes) BandBoard {
  uint32_t words[32] = {};  // The last five only fill the vectors.

  BandBoard() = default;
  explicit BandBoard(const char* grid) {
    char symbols[96] = {};
    std::memcpy(symbols, grid, 81);
    for (int word = 0; word < 32; ++word) {
      for (int band = 0; band < 3; ++band) {
        const uint32_t digit = symbols[band * kBandSize + word] - '1';
        words[word] |= (digit < 9 ? 1 << digit : kDigits) << 10 * band;
      }
    }
  }

  uint32_t candidates(int cell) const {
    return words[cell % kBandSize] >> cell / kBandSize * 10 & kDigits;
  }

  // Returns the cells that are not empty in `change(some words, the index of the first)`.
  Cells cells_where(auto change) const {
    Cells cells{};
    for (int first = 0; first < kBandSize; first += kWordLanes) {
      const Words changed = change(vector_at(first), first);
      for (int band = 0; band < 3; ++band) {
        cells[band] |= zero_lanes(changed & kDigits << 10 * band) << first;
      }
    }
    for (uint32_t& band : cells) band = ~band & ((1 << kBandSize) - 1);
    return cells;
  }

  Words vector_at(int first) const {
    Words vector;
    std::memcpy(&vector, &words[first], sizeof vector);
    return vector;
  }

  // Each cell must have one candidate. Its digit is the exponent of that bit as a float.
  void write_solution(char* grid) const {
    char symbols[96];
    for (int band = 0; band < 3; ++band) {
      for (int word = 0; word < 32; ++word) {
        const float candidate = static_cast<int>(words[word] >> 10 * band & kDigits);
        symbols[band * kBandSize + word] = (std::bit_cast<int>(candidate) >> 23) - 127 + '1';
      }
    }
    std::memcpy(grid, symbols, 81);
  }
};

}  // namespace press::tuned

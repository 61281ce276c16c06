// Chooses where to guess when propagation stalls.
#pragma once

#include <algorithm>
#include <optional>

#include "../bits.h"
#include "band_board.h"

namespace press::tuned {

// A set of cells in two words, which takes fewer steps to count than three.
struct PackedCells {
  uint64_t upper_bands = 0, last_band = 0;

  static constexpr PackedCells of(const Cells& cells) {
    return {cells[0] | uint64_t{cells[1]} << kBandSize, cells[2]};
  }
};

constexpr auto kPeers = [] {
  std::array<PackedCells, 81> peers;
  for (int a = 0; a < 81; ++a) {
    Cells cells{};
    for (int b = 0; b < 81; ++b) {
      const bool share_box = a / 27 == b / 27 && a % 9 / 3 == b % 9 / 3;
      if (a / 9 == b / 9 || a % 9 == b % 9 || share_box) cells[b / 27] |= 1 << b % 27;
    }
    peers[a] = PackedCells::of(cells);
  }
  return peers;
}();

// Returns whichever of the cells has the most open peers, since a guess there affects the most.
inline int best_connected(PackedCells cells, PackedCells open) {
  int best = 0;
  const auto consider = [&](int cell) {
    const int peers = count_word(open.upper_bands & kPeers[cell].upper_bands) +
                      count_word(open.last_band & kPeers[cell].last_band);
    best = std::max(best, peers << 8 | cell);
  };
  for (int cell : Members(cells.upper_bands)) consider(cell);
  for (int cell : Members(cells.last_band)) consider(2 * kBandSize + cell);
  return best & 255;
}

// Looks for a digit with just two places in a row or a box, and returns one of them.
inline std::optional<std::pair<int, uint32_t>> one_of_two_places(const BandBoard& board) {
  for (int unit = 0; unit < 6; ++unit) {
    const auto word_at = [&](int i) {
      return unit < 3 ? 9 * unit + i : 3 * (unit - 3) + i / 3 * 9 + i % 3;
    };
    uint32_t once = 0, twice = 0, thrice = 0;
    for (int i = 0; i < 9; ++i) {
      thrice |= twice & board.words[word_at(i)];
      twice |= once & board.words[word_at(i)];
      once |= board.words[word_at(i)];
    }
    for (int i = 0; i < 9 && twice != thrice; ++i) {
      const uint32_t word = board.words[word_at(i)];
      const uint32_t open = digits_under(guards_of_filled(without_lowest_digits(word)));
      if (const uint32_t found = word & open & twice & ~thrice) {
        return std::pair(lowest(found) / 10 * kBandSize + word_at(i), 1u << lowest(found) % 10);
      }
    }
  }
  return {};
}

// Returns an open cell, and the bit of one of its candidates. A cell with two is preferred.
inline std::pair<int, uint32_t> choose_guess(const BandBoard& board) {
  const auto open = PackedCells::of(
      board.cells_where([](Words cells, int) { return without_lowest_digits(cells); }));
  const auto wide = PackedCells::of(board.cells_where([](Words cells, int) {
    const Words rest = without_lowest_digits(cells);
    return rest & ((rest | kGuards) - kEachBand);
  }));
  PackedCells cells{open.upper_bands ^ wide.upper_bands, open.last_band ^ wide.last_band};
  if (!(cells.upper_bands | cells.last_band)) {
    if (const auto guess = one_of_two_places(board)) return *guess;
    cells = open;
  }
  const int cell = best_connected(cells, open);
  return {cell, 1u << lowest(board.candidates(cell))};
}

}  // namespace press::tuned

// Holds one 9x9 position as bitboards, with a word for each digit and band.
//
// A word holds a band's three rows, ten bits apart. The tenth bit of each row is a guard that
// catches carries and borrows, so one addition or subtraction serves all three rows.
#pragma once

#include <cstdint>

namespace press::tuned {

constexpr uint32_t kRow = 0777;
constexpr uint32_t kRowStarts = 1 | 1 << 10 | 1 << 20;
constexpr uint32_t kBandCells = kRow * kRowStarts;
constexpr uint32_t kGuards = kRowStarts << 9;

struct CellTables {
  uint8_t band[81];
  uint32_t bit[81];
  uint32_t band_peers[32];  // For a cell's bit index, this gives its row and box.
  uint32_t column[32];      // For a cell's bit index, this gives its column in any band.
};

constexpr CellTables kCell = [] {
  CellTables tables{};
  for (int cell = 0; cell < 81; ++cell) {
    const int row = cell / 9 % 3, column = cell % 9, index = row * 10 + column;
    tables.band[cell] = cell / 27;
    tables.bit[cell] = 1u << index;
    tables.band_peers[index] = kRow << (row * 10) | (7 * kRowStarts) << (column / 3 * 3);
    tables.column[index] = kRowStarts << column;
  }
  return tables;
}();

struct BandBoard {
  uint32_t places[9][3];  // For each digit and band, these cells can hold the digit.
  uint32_t settled[3];    // These cells are known to have at most one candidate.
};

// The clues of a puzzle, by digit and band.
struct Clues {
  uint32_t cells[10][3] = {};  // Index 9 holds the blanks.

  Clues() = default;
  explicit Clues(const char* grid) {
    for (int cell = 0; cell < 27; ++cell) {
      for (int band = 0; band < 3; ++band) {
        const char symbol = grid[band * 27 + cell];
        cells[symbol == '.' ? 9 : symbol - '1'][band] |= kCell.bit[cell];
      }
    }
  }

  // Turns a clue into a blank, or back.
  void toggle(int cell, int digit) {
    cells[digit][kCell.band[cell]] ^= kCell.bit[cell];
    cells[9][kCell.band[cell]] ^= kCell.bit[cell];
  }

  // Returns true if the cell's peers hold clues for all the other digits.
  bool force(int cell, int digit) const {
    const int index = __builtin_ctz(kCell.bit[cell]), band = kCell.band[cell];
    uint32_t seen = 1u << digit;
    for (int other = 0; other < 9; ++other) {
      const uint32_t anywhere = cells[other][0] | cells[other][1] | cells[other][2];
      const uint32_t peers =
          (cells[other][band] & kCell.band_peers[index]) | (anywhere & kCell.column[index]);
      seen |= uint32_t{peers != 0} << other;
    }
    return seen == kRow;
  }

  void set_up(BandBoard& board) const {
    for (int band = 0; band < 3; ++band) {
      const uint32_t blanks = cells[9][band];
      for (int digit = 0; digit < 9; ++digit)
        board.places[digit][band] = blanks | cells[digit][band];
      board.settled[band] = kBandCells & ~blanks;
    }
  }
};

inline void write_solution(const BandBoard& board, char* grid) {
  for (int digit = 0; digit < 9; ++digit) {
    for (int row = 0; row < 9; ++row) {
      const int column = __builtin_ctz(board.places[digit][row / 3] >> (row % 3 * 10));
      grid[row * 9 + column] = static_cast<char>('1' + digit);
    }
  }
}

}  // namespace press::tuned

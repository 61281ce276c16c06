// Propagates constraints on several boards at once, one in each vector lane, without a branch.
#pragma once

#include "band_board.h"

namespace press::tuned {

constexpr int kLanes = kWordLanes;

// A triad is the three cells that a line shares with a box. These are the digits of nine triads.
using Triads = Words[3][3];

// A digit takes one triad in each row and each column of such a matrix. Returns the digits for
// which the other four triads leave room beside this one.
inline Words possible_in(const Triads& triads, int row, int column) {
  const Words(&next)[3] = triads[(row + 1) % 3], (&last)[3] = triads[(row + 2) % 3];
  const int a = (column + 1) % 3, b = (column + 2) % 3;
  return (next[a] & last[b]) | (next[b] & last[a]);
}

inline Words next_band(Words cells) { return cells >> 10 | cells << 20; }

// What a round of propagation came to, with a bit for each lane.
struct Outcome {
  uint32_t failed, solved, stalled;
};

class Lanes {
 public:
  void load(int lane, const BandBoard& board) {
    for (int word = 0; word < kBandSize; ++word) cells_[word][lane] = board.words[word];
    for (Words& digits : placed_) digits[lane] = ~0u;
  }

  void save(int lane, BandBoard& board) const {
    for (int word = 0; word < kBandSize; ++word) board.words[word] = cells_[word][lane];
  }

  void remove(int lane, Place place) { cells_[place.word][lane] &= ~place.digits; }

  Outcome propagate() {
    match_rows_to_boxes();
    for (int stack = 0; stack < 3; ++stack) match_columns_to_boxes(stack);
    Words faults{}, news{}, everywhere = ~Words{};
    for (int row = 0; row < 3; ++row) {
      const Words placed = place_singles(&cells_[9 * row], faults, everywhere);
      news |= placed ^ placed_[row];
      placed_[row] = placed;
    }
    Outcome outcome{~zero_lanes(faults), zero_lanes(everywhere ^ kAllDigits), zero_lanes(news)};
    if (outcome.solved & ~outcome.failed) outcome.failed |= outcome.solved & ~with_sound_units();
    return outcome;
  }

 private:
  // This is pointing and claiming. It also clears the box of a digit that is placed in a row.
  void match_rows_to_boxes() {
    Triads triads;
    for (int triad = 0; triad < 9; ++triad) {
      const Words* cells = &cells_[3 * triad];
      triads[triad / 3][triad % 3] = cells[0] | cells[1] | cells[2];
    }
#pragma GCC unroll 9
    for (int triad = 0; triad < 9; ++triad) {
      const Words possible = possible_in(triads, triad / 3, triad % 3);
      for (int i = 0; i < 3; ++i) cells_[3 * triad + i] &= possible;
    }
  }

  void match_columns_to_boxes(int stack) {
    Words* const cells = &cells_[3 * stack];
    Triads triads;
    for (int column = 0; column < 3; ++column) {
      triads[0][column] = cells[column] | cells[9 + column] | cells[18 + column];
      triads[1][column] = next_band(triads[0][column]);
      triads[2][column] = triads[0][column] >> 20 | triads[0][column] << 10;
    }
    for (int column = 0; column < 3; ++column) {
      const Words possible = possible_in(triads, 0, column);
      for (int row = 0; row < 3; ++row) cells[9 * row + column] &= possible;
    }
  }

  // Places the naked and hidden singles of a row, and returns their digits.
  static Words place_singles(Words* row, Words& faults, Words& naked_everywhere) {
    Words once{}, twice{}, naked{}, borrows{}, open[9];
    for (int column = 0; column < 9; ++column) {
      const Words cell = row[column];
      borrows |= cell - kEachBand;
      open[column] = digits_under(guards_of_filled(without_lowest_digits(cell)));
      faults |= naked & cell & ~open[column];
      naked |= cell & ~open[column];
      twice |= once & cell;
      once |= cell;
    }
    faults |= borrows & kGuards;
    naked_everywhere &= naked;
    const Words hidden = once & ~twice;
    for (int column = 0; column < 9; ++column) {
      const Words has_hidden = digits_under(guards_of_filled(row[column] & hidden));
      row[column] &= (hidden | ~has_hidden) & ~(naked & open[column]);
    }
    return naked | hidden;
  }

  // Returns the lanes in which every box and every column has a place for every digit.
  uint32_t with_sound_units() const {
    Words everywhere = ~Words{};
    for (int stack = 0; stack < 3; ++stack) {
      Words box{};
      for (int column = 3 * stack; column < 3 * stack + 3; ++column) {
        const Words triad = cells_[column] | cells_[9 + column] | cells_[18 + column];
        everywhere &= triad | triad >> 10 | triad >> 20 | ~kDigits;
        box |= triad;
      }
      everywhere &= box;
    }
    return zero_lanes(everywhere ^ kAllDigits);
  }

  Words cells_[kBandSize] = {};
  Words placed_[3] = {};  // The last round found a place for these digits in each row.
};

}  // namespace press::tuned

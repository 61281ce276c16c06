// Propagates constraints on several boards at once, one in each vector lane, without a branch.
#pragma once

#include "band_board.h"

namespace press::tuned {

#ifdef __AVX2__
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;  // SSE2 and NEON vectors hold four words.
#endif

using Words = uint32_t __attribute__((vector_size(4 * kLanes)));

// A minirow is the three cells that a row shares with a box. This has the first bit of each.
constexpr uint32_t kMinirowStarts = 0111 * kRowStarts;

inline Words next_row(Words x) { return x >> 10 | x << 20; }

inline Words rows_of_guards(Words guards) { return guards - (guards >> 9); }

// A digit takes one entry in each row and each column of a 3x3 matrix: rows against boxes in a
// band, or bands against columns in a stack. Keeps the entries that some such choice uses. `by_one`
// and `by_two` are the matrix with its columns rotated.
inline Words in_some_permutation(Words matrix, Words by_one, Words by_two) {
  return matrix & next_row((by_one & next_row(by_two)) | (by_two & next_row(by_one)));
}

// Finds hidden singles in rows and boxes, pointing and claiming. Empties an impossible band.
inline Words match_rows_to_boxes(Words places) {
  const Words minirows = (places | places >> 1 | places >> 2) & kMinirowStarts;
  const Words by_one = (minirows >> 3 & 0011 * kRowStarts) | (minirows << 6 & 0100 * kRowStarts);
  const Words by_two = (minirows >> 6 & 0001 * kRowStarts) | (minirows << 3 & 0110 * kRowStarts);
  const Words kept = in_some_permutation(minirows, by_one, by_two);
  return places & ((kept << 3) - kept);
}

// Does the same for columns, in all three stacks at once.
inline void match_columns_to_bands(Words (&places)[3]) {
  Words columns{};
  for (int band = 0; band < 3; ++band) {
    columns |= ((places[band] | places[band] >> 10 | places[band] >> 20) & kRow) << (10 * band);
  }
  const Words by_one = (columns >> 1 & 0333 * kRowStarts) | (columns << 2 & 0444 * kRowStarts);
  const Words by_two = (columns >> 2 & 0111 * kRowStarts) | (columns << 1 & 0666 * kRowStarts);
  const Words kept = in_some_permutation(columns, by_one, by_two);
  for (int band = 0; band < 3; ++band) places[band] &= (kept >> (10 * band) & kRow) * kRowStarts;
}

// A row with a naked single keeps only that cell. If it has two, it keeps the first, which leaves
// the other with no candidate.
inline Words take_naked_singles(Words places, Words settled) {
  const Words singles = places & settled;
  const Words below_first = (singles | kGuards) - kRowStarts;
  return (places & ~rows_of_guards(below_first & kGuards)) | (singles & ~below_first);
}

inline Words alone_in_their_row(Words places) {
  const Words beyond_first = places & ((places | kGuards) - kRowStarts);
  return places & ~rows_of_guards((beyond_first + kBandCells) & kGuards);
}

struct Lanes {
  Words places[9][3];
  Words settled[3];

  // The remaining fields hold what the last round found.
  Words pairs[3];  // These cells have two candidates.
  Words failed, solved, stalled;

  void load(int lane, const BandBoard& board) {
    for (int band = 0; band < 3; ++band) {
      for (int digit = 0; digit < 9; ++digit) places[digit][band][lane] = board.places[digit][band];
      settled[band][lane] = board.settled[band];
    }
  }

  void save(int lane, BandBoard& board) const {
    for (int band = 0; band < 3; ++band) {
      for (int digit = 0; digit < 9; ++digit) board.places[digit][band] = places[digit][band][lane];
      board.settled[band] = settled[band][lane];
    }
  }

  void propagate() {
    Words placed[9][3], taken[3] = {}, homeless{};
    for (int digit = 0; digit < 9; ++digit) {
      Words bands[3];
      for (int band = 0; band < 3; ++band) {
        bands[band] = take_naked_singles(places[digit][band] & ~taken[band], settled[band]);
        bands[band] = match_rows_to_boxes(bands[band]);
      }
      match_columns_to_bands(bands);
      homeless |= Words(bands[0] == 0);
      for (int band = 0; band < 3; ++band) {
        places[digit][band] = bands[band];
        placed[digit][band] = alone_in_their_row(bands[band]);
        taken[band] |= placed[digit][band];
      }
    }

    // A board is solved once a round that began with every cell settled finds nothing wrong.
    solved = Words((settled[0] & settled[1] & settled[2]) == kBandCells);
    Words alive = ~homeless, newly_settled{};
    for (int band = 0; band < 3; ++band) {
      Words once{}, twice{}, thrice{};
      for (int digit = 0; digit < 9; ++digit) {
        const Words left = (places[digit][band] & ~taken[band]) | placed[digit][band];
        places[digit][band] = left;
        thrice |= twice & left;
        twice |= once & left;
        once |= left;
      }
      alive &= once;
      newly_settled |= once & ~twice & ~settled[band];
      settled[band] = once & ~twice;
      pairs[band] = twice & ~thrice;
    }
    failed = Words(alive != kBandCells);
    stalled = Words(newly_settled == 0);
  }
};

}  // namespace press::tuned

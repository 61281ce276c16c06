// Chooses where to guess when propagation stalls.
#pragma once

#include "band_board.h"

namespace press::tuned {

struct Guess {
  int digit, band;
  uint32_t cell;
};

// Guesses in whichever of `cells` has the most open peers, since that guess affects the most.
inline Guess best_connected(const BandBoard& board, const uint32_t (&cells)[3]) {
  uint32_t best = 0;
  for (int band = 0; band < 3; ++band) {
    const uint32_t here = ~board.settled[band];
    const uint64_t elsewhere =
        ~(board.settled[(band + 1) % 3] | uint64_t{board.settled[(band + 2) % 3]} << 32);
    for (uint32_t rest = cells[band]; rest; rest &= rest - 1) {
      const int index = __builtin_ctz(rest);
      const uint32_t peers = __builtin_popcount(here & kCell.band_peers[index]) +
                             __builtin_popcountll(elsewhere & kCell.column[index] * 0x100000001);
      const uint32_t scored = peers << 8 | band << 5 | index;
      best = scored > best ? scored : best;
    }
  }
  Guess guess{0, static_cast<int>(best >> 5 & 3), 1u << (best & 31)};
  uint32_t digits = 0;
  for (int digit = 0; digit < 9; ++digit) {
    digits |= uint32_t{(board.places[digit][guess.band] & guess.cell) != 0} << digit;
  }
  guess.digit = __builtin_ctz(digits);
  return guess;
}

// Looks for a digit with just two places in a row or a box, and guesses one of them.
inline bool find_two_places(const BandBoard& board, Guess& guess) {
  for (int digit = 0; digit < 9; ++digit) {
    for (int band = 0; band < 3; ++band) {
      const uint32_t places = board.places[digit][band] & ~board.settled[band];
      for (int i = 0; i < 6; ++i) {
        const uint32_t unit = i < 3 ? kRow << (10 * i) : (7 * kRowStarts) << (3 * (i - 3));
        const uint32_t inside = places & unit, rest = inside & (inside - 1);
        if (!rest || rest & (rest - 1)) continue;
        guess = {digit, band, rest};
        return true;
      }
    }
  }
  return false;
}

inline Guess choose_guess(const BandBoard& board, const uint32_t (&pairs)[3]) {
  if (pairs[0] | pairs[1] | pairs[2]) return best_connected(board, pairs);
  if (Guess guess; find_two_places(board, guess)) return guess;
  uint32_t open[3];
  for (int band = 0; band < 3; ++band) open[band] = kBandCells & ~board.settled[band];
  return best_connected(board, open);
}

}  // namespace press::tuned

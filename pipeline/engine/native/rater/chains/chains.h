// The searches for chains. Each compares all the chains of its kind and returns the one with the
// lowest value. A node of a chain is a candidate that is taken to be true (on) or false (off).
#pragma once

#include "../step.h"

namespace press {

// The work that may still be spent on a puzzle, counted in inferences. Counting work instead of
// time keeps a rating the same on every machine.
class Budget {
 public:
  explicit Budget(int64_t work) : left_(work) {}
  void spend(int64_t work) { left_ -= work; }
  bool is_spent() const { return left_ < 0; }

 private:
  int64_t left_;
};

// Returns what a proof with this many nodes adds to the base value of its rung. That is nothing for
// up to 6 nodes, and 0.1 more at each of 7, 9, 11, 15, 19, 27, 35 and so on. Those counts are 3
// more than 4, 6, 8, 12, 16, 24, 32, so the result follows from the two leading bits of the count
// less 3.
//
// Values are added as doubles because, on the Sudoku Explainer scale, the rounding decides some
// ties between cycles and chains.
inline double length_surcharge(int nodes) {
  if (nodes <= 6) return 0;
  const unsigned excess = nodes - 3;
  const int doublings = std::bit_width(excess / 8);
  const bool past_halfway = excess >> doublings >= 6;
  return (1 + 2 * doublings + past_halfway) / 10.0;
}

inline int in_tenths(double value) { return static_cast<int>(value * 10 + 0.5); }

inline void conclude(Step& step, Candidate candidate, bool on) {
  if (on) {
    step.placement = candidate;
  } else {
    step.removals.push_back(candidate);
  }
}

// simple_chains.cpp
// Chains of one digit are sought only for `digits`, which loses those that have none.
Finding find_simple_chain(const Board& board, Budget& budget, Mask& digits);

// forcing_nets.cpp
Finding find_nishio(const Board& board, Budget& budget);
Finding find_multiple_chains(const Board& board, Budget& budget);
Finding find_dynamic_chains(const Board& board, Budget& budget);
Finding find_dynamic_chains_plus(const Board& board, Budget& budget);

}  // namespace press

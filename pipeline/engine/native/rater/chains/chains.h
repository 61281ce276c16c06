// The chain finders. Each weighs every chain of its sort and returns the cheapest.
#pragma once

#include "../step.h"

namespace press {

// Work that a puzzle may still cost, in inferences. Counting work and not time keeps a rating the
// same on every machine.
class Budget {
 public:
  explicit Budget(int64_t work) : left_(work) {}
  void spend(int64_t work) { left_ -= work; }
  bool is_spent() const { return left_ < 0; }

 private:
  int64_t left_;
};

// What a proof with this many nodes adds to the base value of its rung: nothing for up to 6 nodes,
// and 0.1 more from each of 7, 9, 11, 15, 19, 27, 35 and so on. Those are 3 more than the numbers
// 4, 6, 8, 12, 16, 24, 32, so the surcharge follows from the two leading bits of `nodes - 3`.
//
// Values are added as doubles because the rounding decides some ties between cycles and chains on
// the Sudoku Explainer scale.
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
Finding find_simple_chain(const Board& board, Budget& budget);

// forcing_nets.cpp
Finding find_nishio(const Board& board, Budget& budget);
Finding find_multiple_chains(const Board& board, Budget& budget);
Finding find_dynamic_chains(const Board& board, Budget& budget);
Finding find_dynamic_chains_plus(const Board& board, Budget& budget);

}  // namespace press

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

// What a proof of so many nodes adds to its rung's value. It is summed in floating point, like
// Sudoku Explainer's, because the rounding decides some ties between rungs.
inline double length_surcharge(int nodes) {
  double surcharge = 0;
  for (int limit = 4; nodes - 2 > limit; limit = is_single(limit) ? limit * 3 / 2 : limit * 4 / 3) {
    surcharge += 0.1;
  }
  return surcharge;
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

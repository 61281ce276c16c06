// The simple patterns that a chain may use after its assumption has removed some candidates.
#pragma once

#include "../step.h"

namespace press {

struct Pattern {
  Technique technique;
  int unit;
  std::vector<Candidate> removals;
  std::vector<Candidate> causes;  // The removal of these candidates created the pattern.
};

// Finds patterns that are on `board` but not on `original`. It tries pointing and claiming, hidden
// pairs, naked pairs and X-wings in turn, and returns every instance of the first that has any.
std::vector<Pattern> new_patterns(const Board& original, const Board& board);

}  // namespace press

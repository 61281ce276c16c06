// The simple patterns that a chain may use once its assumption has thinned the board.
#pragma once

#include "../step.h"

namespace press {

struct Pattern {
  Technique technique;
  int unit;
  std::vector<Candidate> removals;
  std::vector<Candidate> causes;  // the candidates whose loss made the pattern
};

// Every instance, on `board` but not on `original`, of the first of these that has any: pointing
// and claiming, hidden pair, naked pair, X-wing.
std::vector<Pattern> new_patterns(const Board& original, const Board& board);

}  // namespace press

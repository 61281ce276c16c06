// How hard a puzzle is on a person, beyond its hardest step. minutes.py turns it into time.
#pragma once

#include "step.h"

namespace press {

// Means over a few simulated solves.
struct Effort {
  // Summed over placements: the open cells to search, for each single that is there to be found.
  double scarcity = 0;
  // How many steps above singles it took to get going again.
  double stalls = 0;
};

// `advanced` holds the rater's steps above singles, in order.
Effort measure_effort(const Board& start, const std::vector<Step>& advanced);

}  // namespace press

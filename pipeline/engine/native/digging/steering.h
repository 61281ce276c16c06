// Steering changes the clues of a puzzle until its rating lies in a range.
#pragma once

#include "digger.h"

namespace press {

// Ratings are in tenths. A puzzle beyond the ceiling is given the lowest rating that it could have.
struct SteeringLimits {
  int lowest, highest, ceiling;
  int most_tries;  // A classic solution grid is given up after this many tries.
  int most_clues;  // A grid of any other kind is dug until it has no more clues than this.
};

// Returns the draws that gave a puzzle likely to be in range, and those puzzles.
std::vector<std::pair<uint64_t, std::string>> steer(const Layout& layout, const ClueLimits& clues,
                                                    SteeringLimits limits, Draws draws);

}  // namespace press

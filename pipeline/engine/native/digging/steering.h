// Steering changes the clues of a puzzle until its rating lies in a range.
#pragma once

#include <optional>
#include <tuple>

#include "digger.h"
#include "singles_batch.h"

namespace press {

// Ratings are in tenths. A puzzle beyond the ceiling is given the lowest rating that it could have.
struct SteeringLimits {
  int lowest, highest, ceiling;
  int most_tries;  // A classic or jigsaw solution grid is given up after this many tries.
  int most_clues;  // A grid of any other kind is dug until it has no more clues than this.

  Singles hardest_singles() const {
    if (highest >= int(Singles::kAll)) return Singles::kAll;
    return highest >= int(Singles::kHidden) ? Singles::kHidden : Singles::kInBoxes;
  }
};

// A draw, the puzzle that it gave and, for a jigsaw, its regions.
using Find = std::tuple<uint64_t, std::string, std::optional<std::string>>;

// Returns the draws that gave a puzzle likely to be in range, and those puzzles.
std::vector<Find> steer(const Layout& layout, const ClueLimits& clues, SteeringLimits limits,
                        Draws draws);

}  // namespace press

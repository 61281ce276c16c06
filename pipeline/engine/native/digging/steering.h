// Puzzles within a range of ratings.
#pragma once

#include "digger.h"

namespace press {

// In tenths. A puzzle beyond the ceiling counts with the least that it could rate.
struct Aim {
  int lowest, highest, ceiling;
  int most_tries;  // on one classic solution grid
  int most_clues;  // on any other
};

// The draws that gave a puzzle likely to be in range, and those puzzles.
std::vector<std::pair<uint64_t, std::string>> steer(const Layout& layout, const DigOrder& order,
                                                    Aim aim, Draws draws);

}  // namespace press

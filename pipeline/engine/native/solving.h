// Solving a batch of puzzles that lie back to back in one string.
#pragma once

#include <string>

#include "grid.h"
#include "tuned/tuned.h"

namespace press {

struct Solved {
  std::vector<Status> statuses;
  std::string solutions;  // back to back; meaningful only where the status is unique
};

// Uses the tuned solver if asked to and the grid is classic, and else the general solver.
Solved solve_all(const Layout& layout, bool tuned, std::string_view puzzles);

// A line for each puzzle: its solution, or else its status word.
std::string as_lines(const Layout& layout, const Solved& solved);

}  // namespace press

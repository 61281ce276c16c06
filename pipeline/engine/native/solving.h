// Solves a batch of puzzles.
#pragma once

#include <string>

#include "batch.h"
#include "tuned/tuned.h"

namespace press {

struct Solved {
  std::vector<Status> statuses;
  std::string solutions;  // They lie back to back. Each is valid only if its status is unique.
};

// Uses the tuned solver if asked to and the grid is classic, and else the general solver.
Solved solve_all(const Batch& batch, bool tuned);

// Returns a line for each puzzle, with its solution or else its status word.
std::string as_lines(const Layout& layout, const Solved& solved);

}  // namespace press

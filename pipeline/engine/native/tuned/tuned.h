// Declares the solver and digger that are tuned for the classic 9x9 grid.
#pragma once

#include <span>

#include "../digging/plan.h"

namespace press::tuned {

// Counts each puzzle's solutions up to two, and writes its first.
void solve(const char* puzzles, size_t count, char* solutions, uint8_t* solution_counts);

// Removes each orbit whose loss leaves the solution unique, but never goes below the plan's
// `fewest_clues`.
void dig(std::span<DigPlan* const> plans);

}  // namespace press::tuned

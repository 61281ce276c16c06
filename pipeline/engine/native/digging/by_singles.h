// Removes clues without a search, because a puzzle that singles finish has just one solution.
#pragma once

#include <span>

#include "plan.h"
#include "singles_batch.h"

namespace press {

// Returns, for each plan, the cells of its puzzle that the given singles leave blank.
std::vector<CellSet> left_by(const Layout& layout, std::span<DigPlan* const> plans,
                             Singles singles);

// Removes each orbit whose loss leaves a puzzle that the given singles finish, but never goes below
// the plan's `fewest_clues`.
void dig_by_singles(const Layout& layout, std::span<DigPlan* const> plans, Singles singles);

}  // namespace press

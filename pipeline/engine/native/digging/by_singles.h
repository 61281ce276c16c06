// Digging that needs no search: a puzzle that singles finish has just one solution.
#pragma once

#include <span>

#include "plan.h"
#include "singles_batch.h"

namespace press {

// Whether such singles finish each plan's puzzle as it stands.
std::vector<bool> finished_by(const Layout& layout, std::span<DigPlan* const> plans,
                              Singles singles);

// Removes each orbit whose loss leaves a puzzle that such singles finish, and the fewest clues.
void dig_by_singles(const Layout& layout, std::span<DigPlan* const> plans, Singles singles);

}  // namespace press

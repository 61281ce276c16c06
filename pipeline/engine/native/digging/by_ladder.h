// Goes on removing clues, for any layout, to reach puzzles that singles do not finish.
#pragma once

#include "plan.h"
#include "steering.h"

namespace press {

// Removes each orbit whose loss leaves a proper puzzle within the highest rating, until the puzzle
// is hard and sparse enough. A removal that makes it too hard may be offset by another orbit.
// Returns its rough rating, or 0 if no orbit could be removed.
int dig_by_ladder(const Layout& layout, DigPlan& plan, const SteeringLimits& limits);

}  // namespace press

// Digs a full grid of any layout, to reach a puzzle that singles do not finish.
#pragma once

#include "plan.h"
#include "steering.h"

namespace press {

// Removes each orbit whose loss leaves a proper puzzle within the highest rating. A removal that
// makes it too hard may be offset by other clues. Once it is hard and sparse enough, only orbits
// that singles put back are removed. Returns its rough rating, or 0 if singles finish it.
int dig_by_ladder(const Layout& layout, DigPlan& plan, const SteeringLimits& limits);

}  // namespace press

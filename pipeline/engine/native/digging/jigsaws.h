// Makes jigsaw puzzles, each in regions of its own.
#pragma once

#include "steering.h"

namespace press {

// The regions take the symmetry of `region_orbits`. A draw whose regions cannot be filled within a
// small budget gives no puzzle.
std::vector<Find> steer_jigsaws(const Layout& layout, const Orbits& region_orbits,
                                const ClueLimits& clues, SteeringLimits limits, Draws draws);

}  // namespace press

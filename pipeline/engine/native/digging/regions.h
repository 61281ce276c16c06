// Makes the regions of a 9x9 jigsaw.
#pragma once

#include <string>
#include <vector>

#include "../random.h"

namespace press {

// Returns nine connected regions, with a symbol from 1 for each cell, in order of appearance. None
// is a square or nearly a line. They have the symmetry that moves each cell of an orbit to the
// next. Returns nothing if the attempt came out too plain.
std::string random_regions(const std::vector<std::vector<int>>& orbits, Random& random);

}  // namespace press

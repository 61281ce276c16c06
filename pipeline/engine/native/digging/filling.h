// Makes random solution grids.
#pragma once

#include "../grid.h"
#include "../random.h"

namespace press {

void fill_randomly(const Layout& layout, Random& random, char* grid);

}  // namespace press

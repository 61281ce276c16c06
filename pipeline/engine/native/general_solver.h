// Solves any layout. It shares no code or representation with the tuned solver, which is what lets
// it check the digger's work.
#pragma once

#include "grid.h"

namespace press {

// Counts solutions up to two, and writes the first to `solution`. On a grid larger than 9x9, a
// hyper, a jigsaw or a samurai, the search has a budget, and returns kUncounted once that is spent.
int count_solutions(const Layout& layout, Grid puzzle, char* solution);

}  // namespace press

// A quick test for Y-cycles. It keeps no proof, so it only tells the search where to look.
#pragma once

#include "../board.h"

namespace press {

// Returns bivalue cells among which lie all the Y-cycles that remove a candidate.
CellSet y_cycle_cells(const Board& board);

}  // namespace press

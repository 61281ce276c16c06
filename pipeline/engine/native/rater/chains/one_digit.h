// Quick tests for the chains that follow one digit. They work on sets of cells and keep no proof,
// so they only tell the searches where there is something to find.
#pragma once

#include "../board.h"

namespace press {

// Returns whether a chain of strong and weak links within units refutes some place of the digit.
bool has_x_chain(const Board& board, int digit);

// Returns the places of the digit for which one of the assumptions, on or off, is contradicted by
// the hidden singles of that digit.
CellSet nishio_starts(const Board& board, int digit);

}  // namespace press

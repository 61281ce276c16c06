// The searches for each technique. Each returns the first instance of its pattern, in Sudoku
// Explainer's scan order, and does not change the board. Those that take a technique and a value
// serve several rungs of the ladder.
#pragma once

#include "../step.h"

namespace press {

// The units, digits and cells to search. After a search finds nothing, it only needs to look again
// at those that have lost candidates since.
struct Scope {
  UnitSet units;
  Mask digits;
  CellSet cells = {};
};

// singles.cpp
Finding find_full_house(const Board& board);
Finding find_hidden_single(const Board& board);
Finding find_naked_single(const Board& board);
// These place every full house, or every hidden single of the first so many units, including those
// that appear along the way. The result does not depend on their order. They return false if there
// was none.
bool place_full_houses(Board& board);
bool place_hidden_singles(Board& board, int units);

// intersections.cpp
Finding find_direct_intersection(const Board& board);
Finding find_intersection(const Board& board);

// leftovers.cpp
// `size` is the most leftovers that each side may have.
Finding find_leftovers(const Board& board, Scope scope, int size, Technique technique, int value);
Finding find_in_implied_unit(const Board& board);

// sets.cpp
Finding find_naked_set(const Board& board, Scope scope, int size, Technique technique, int value);
Finding find_hidden_set(const Board& board, Scope scope, int size, Technique technique, int value);
Finding find_direct_hidden_set(const Board& board, Scope scope, int size, Technique technique,
                               int value);

// fish.cpp
Finding find_fish(const Board& board, Scope scope, int size, Technique technique, int value);

// wings.cpp
Finding find_xy_wing(const Board& board);
Finding find_xyz_wing(const Board& board);

// unique_loops.cpp
// This search returns the instance with the lowest value, which need not be the first.
Finding find_unique_loop(const Board& board);

// bug.cpp
Finding find_bug(const Board& board);

// aligned_exclusion.cpp
Finding find_aligned_pair(const Board& board);
Finding find_aligned_triple(const Board& board, const Scope& scope);

}  // namespace press

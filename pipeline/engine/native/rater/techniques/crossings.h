// Helpers for pointing and claiming. Both work on a crossing, where a source unit overlaps a target
// unit.
#pragma once

#include "../mask_lanes.h"

namespace press {

// Returns the digits that have two or more places in the source, all inside the crossing, and that
// still have places in the rest of the target.
inline Mask locked_digits(const Board& board, const Crossing& crossing) {
  const Mask rest_of_source = ~crossing.in_source, rest_of_target = ~crossing.in_target;
  return lanes_where(board.places(crossing.source), board.places(crossing.target),
                     [=](auto source, auto target) {
                       return ((source & (source - 1)) != 0) & ((source & rest_of_source) == 0) &
                              ((target & rest_of_target) != 0);
                     });
}

inline bool is_pointing(const Layout& layout, const Crossing& crossing) {
  return layout.units[crossing.source].kind == UnitKind::kBox;
}

inline CellSet rest_of_target(const Layout& layout, const Crossing& crossing) {
  return layout.units[crossing.target].cell_set - layout.units[crossing.source].cell_set;
}

}  // namespace press

// What pointing and claiming ask of a crossing.
#pragma once

#include "../board.h"

namespace press {

// The digits that the crossing locks and that still have places in the rest of its target.
inline Mask locked_digits(const Board& board, const Crossing& crossing) {
  Mask digits = 0;
  for (int digit = 0; digit < board.geometry().size; ++digit) {
    const Mask places = board.places(crossing.source, digit);
    const bool locked = (without_lowest(places) != 0) & !(places & ~crossing.in_source);
    digits |= (locked & ((board.places(crossing.target, digit) & ~crossing.in_target) != 0))
              << digit;
  }
  return digits;
}

inline bool is_pointing(const Geometry& geometry, const Crossing& crossing) {
  return geometry.units[crossing.source].kind == UnitKind::kBox;
}

inline CellSet rest_of_target(const Geometry& geometry, const Crossing& crossing) {
  return geometry.units[crossing.target].cell_set - geometry.units[crossing.source].cell_set;
}

}  // namespace press

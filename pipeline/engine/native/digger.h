// Random proper puzzles, each dug from a fresh random solution grid.
#pragma once

#include <string>

#include "geometry.h"
#include "tuned/tuned.h"

namespace press {

struct DigOrder {
  std::vector<std::vector<int>> orbits;
  // Each puzzle draws from this range the number of clues at which digging stops.
  int lowest_stop, highest_stop;
};

// Puzzles `first` to `first + count - 1` of a stream, back to back. Each depends on the stream and
// its own number alone.
std::string dig_puzzles(const Geometry& geometry, const TunedBuild& build, const DigOrder& order,
                        uint64_t stream, uint64_t first, size_t count);

}  // namespace press

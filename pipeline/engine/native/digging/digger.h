// Random proper puzzles, each dug from a fresh random solution grid.
#pragma once

#include <span>
#include <string>

#include "../random.h"
#include "plan.h"

namespace press {

// The limits on where a puzzle's clues stand and on how few they may become.
struct ClueLimits {
  std::vector<std::vector<int>> orbits;
  // Each puzzle draws from this range the number of clues at which digging stops.
  int lowest_stop, highest_stop;
};

// Some draws of a stream. Each depends on the stream and its own number alone.
struct Draws {
  uint64_t stream, first;
  size_t count;
};

// Fills a solution grid for each draw, and decides the order in which to dig it.
std::vector<DigPlan> plan_digs(const Layout& layout, const ClueLimits& clues, Draws draws);

// A classic puzzle for each draw, dug as far as it stays proper. They lie back to back.
std::string dig_puzzles(const Layout& layout, const ClueLimits& clues, Draws draws);

}  // namespace press

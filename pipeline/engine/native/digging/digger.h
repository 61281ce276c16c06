// Makes random proper puzzles by digging, which is removing clues from a random solution grid.
#pragma once

#include <span>
#include <string>

#include "../random.h"
#include "plan.h"

namespace press {

using Orbits = std::vector<std::vector<int>>;

// The limits on where a puzzle's clues stand and on how few they may become.
struct ClueLimits {
  Orbits orbits;
  // Each puzzle draws from this range the number of clues at which digging stops.
  int lowest_stop, highest_stop;
};

// A run of numbered draws from a random stream. Each depends only on the stream and its number.
struct Draws {
  uint64_t stream, first;
  size_t count;
};

// Returns a plan that has the orbits, but no grid yet. Throws if the limits are unsound.
DigPlan blank_plan(const Layout& layout, const ClueLimits& clues);

// Makes the plan's solution its puzzle, and decides in which order and how far to dig it.
void begin_digging(const Layout& layout, const ClueLimits& clues, Random& random, DigPlan& plan);

// Fills a solution grid for each draw, and decides the order in which to dig it.
std::vector<DigPlan> plan_digs(const Layout& layout, const ClueLimits& clues, Draws draws);

// Digs a classic puzzle for each draw as far as it stays proper, and returns them back to back.
std::string dig_puzzles(const Layout& layout, const ClueLimits& clues, Draws draws);

}  // namespace press

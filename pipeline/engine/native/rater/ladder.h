// Rates a puzzle by solving it. Each step uses the simplest technique that applies, and the hardest
// step sets the rating. The list of techniques, in the order they are tried, is called the ladder,
// and each entry is a rung.
#pragma once

#include "effort.h"

namespace press {

// What a solution path comes to, without its steps.
struct PathSummary {
  int rating = 0;         // in tenths
  bool finished = false;  // If this is false, the rating is a lower bound.
  std::optional<Technique> hardest = {};
  uint64_t techniques = 0;  // There is a bit for each technique used.
  Effort effort = {};
};

constexpr int kNoCeiling = 1000;

// Rates a puzzle that has one solution, and stops once its rating is known to exceed the ceiling.
// Ties between steps are broken by position, so the puzzle must be in its rated form. That gives
// all equivalent puzzles the same summary. Only a finished path has an effort.
PathSummary summarise_path(const Layout& layout, Grid form, Grid solution, int ceiling,
                           bool with_effort);

// Estimates the rating more quickly than `summarise_path`. For nearly every puzzle the estimate is
// in the same level as the true rating, except that it is never less than `floor` or 2.3.
// The board is left as far on as the ceiling allows.
int rough_rating(Board& board, int floor, int ceiling);

// Returns the steps behind a puzzle's rating, in the cells and digits of the puzzle as given.
// Only a jigsaw has `regions`.
std::vector<Step> solution_path(const Layout& layout, Grid puzzle, std::string_view regions);

}  // namespace press

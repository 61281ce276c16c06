// Rating: solve with the simplest technique that applies, again and again, and note the hardest.
#pragma once

#include "effort.h"

namespace press {

struct Grade {
  int rating = 0;         // in tenths
  bool finished = false;  // if not, the rating is a lower bound
  std::optional<Technique> hardest = {};
  uint64_t techniques = 0;  // a bit for each one used
  Effort effort = {};
};

constexpr int kNoCeiling = 1000;

// Grades a proper puzzle, and gives up once its rating is known to pass the ceiling. Ties between
// steps go by position, so the canonical form is graded: disguised copies get the same grade.
Grade grade(const Layout& layout, Grid puzzle, int ceiling, bool with_effort);

// Sooner than a grade. For nearly every puzzle it is a rating in the same level, or else the floor
// or 2.3 if one of those is more.
int rough_rating(const Layout& layout, Grid puzzle, int floor, int ceiling);

// The steps behind that grade, on the puzzle as given.
std::vector<Step> solution_path(const Layout& layout, Grid puzzle);

}  // namespace press

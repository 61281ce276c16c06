// Measures how much work a puzzle is for a person, apart from its hardest step. The estimate of
// solving time is based on this.
#pragma once

#include "step.h"

namespace press {

struct Effort {
  // How long the singles take to find. It is the sum over the open cells of the time until each is
  // filled, and the mean of several simulated solves.
  double search = 0;
  // How hard it is to go on when no single is left. Each harder step that is then needed adds the
  // number of open cells, divided by one more than the number of those with two candidates.
  double stalls = 0;
};

// `advanced` holds the rater's steps that are harder than hidden singles, in order. With them,
// singles must lead from the board to the solution. A solver `with_marks` has written the
// candidates in.
Effort measure_effort(Board board, Grid solution, const std::vector<Step>& advanced,
                      bool with_marks);

}  // namespace press

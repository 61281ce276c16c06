// Measures how much work a puzzle is for a person, apart from its hardest step. The estimate of
// solving time is based on this.
#pragma once

#include "step.h"

namespace press {

// Each field is a mean over a few simulated solves.
struct Effort {
  // How hard the singles are to spot. Each placement adds the number of open cells, divided by a
  // weighted count of the singles available.
  double scarcity = 0;
  // How many steps harder than singles were needed because no single was available.
  double stalls = 0;
};

// `advanced` holds the rater's steps that are harder than singles, in order.
Effort measure_effort(const Board& start, const std::vector<Step>& advanced);

}  // namespace press

// Translates a step from a puzzle's canonical form back to the puzzle as it was given.
#pragma once

#include "../canonical.h"
#include "step.h"

namespace press {

inline int original_unit(const Layout& layout, const CanonicalForm& form, int unit) {
  CellSet cells;
  for (int cell : layout.units[unit].cell_set) cells.add(form.original_cell[cell]);
  int original = 0;
  while (!(cells - layout.units.at(original).cell_set).empty()) ++original;
  return original;
}

inline Step original_step(const Layout& layout, const CanonicalForm& form, Step step) {
  const auto restore = [&](Candidate& candidate) {
    candidate = {form.original_cell[candidate.cell], form.original_digit[candidate.digit]};
  };
  if (step.placement) restore(*step.placement);
  for (Candidate& removal : step.removals) restore(removal);
  for (int& cell : step.cells) cell = form.original_cell[cell];
  for (int& unit : step.units) unit = original_unit(layout, form, unit);
  for (int& cell : step.helpers) cell = form.original_cell[cell];
  for (Chain& chain : step.chains) {
    for (Link& link : chain) {
      restore(link.candidate);
      if (link.unit) link.unit = original_unit(layout, form, *link.unit);
    }
  }
  Mask digits = 0;
  for (int digit : Members(step.digits)) digits |= bit(form.original_digit[digit]);
  step.digits = digits;
  return step;
}

}  // namespace press

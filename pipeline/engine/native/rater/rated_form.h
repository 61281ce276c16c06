// The rater works on a puzzle's canonical form. To explain a puzzle, this holds that form, and
// translates the steps taken on it back to the puzzle as it was given.
#pragma once

#include <memory>

#include "../canonical.h"
#include "step.h"

namespace press {

class RatedForm {
 public:
  // A jigsaw's form gets a layout of its own, with the regions moved. To translate its steps, the
  // given layout must have the given regions.
  RatedForm(const Layout& layout, Grid puzzle, std::string_view regions)
      : given_(layout), form_(canonical_form(layout, puzzle, regions, Disguises::kKeepingUnits)) {
    if (regions.empty()) return;
    moved_ = std::make_unique<Layout>(layout);
    moved_->set_regions(canonical_regions(form_, regions));
  }

  Board board() const { return Board(layout(), form_.grid()); }

  Step original_step(Step step) const {
    step.translate([&](int cell) -> int { return form_.original_cell[cell]; },
                   [&](int digit) -> int { return form_.original_digit[digit]; },
                   [&](int unit) { return original_unit(unit); });
    return step;
  }

 private:
  const Layout& layout() const { return moved_ ? *moved_ : given_; }

  // An imported jigsaw may have a region that is a whole line, so the kind of unit must match too.
  int original_unit(int unit) const {
    CellSet cells;
    for (int cell : layout().units[unit].cell_set) cells.add(form_.original_cell[cell]);
    int original = unit < given_.box_count ? 0 : given_.box_count;
    while (cells != given_.units.at(original).cell_set) ++original;
    return original;
  }

  const Layout& given_;
  CanonicalForm form_;
  std::unique_ptr<Layout> moved_;
};

}  // namespace press

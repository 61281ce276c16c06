// The canonical form is the one grid that stands for a puzzle and all its disguises. A disguise may
// relabel digits, swap lines within a band or stack, swap bands or stacks, and transpose a grid
// whose boxes are square. With any further rule, only the rearrangements that the layout lists
// count.
#pragma once

#include "grid.h"

namespace press {

struct CanonicalForm {
  std::array<char, kMaxCells> text;
  int cell_count;
  std::array<uint8_t, kMaxCells> original_cell;  // It is indexed by canonical cell.
  std::array<uint8_t, kMaxSize> original_digit;  // It is indexed by canonical digit.

  Grid grid() const { return {text.data(), static_cast<size_t>(cell_count)}; }
};

// Stored ids are hashes of this form, so its output must never change. It throws
// std::overflow_error if the search outgrows its budget.
CanonicalForm canonical_form(const Layout& layout, Grid puzzle);

}  // namespace press

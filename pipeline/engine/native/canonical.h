// The one representative of a puzzle and all its disguises: relabelled digits, lines swapped within
// their band or stack, bands or stacks swapped, and transposition when boxes are square. With
// any further rule, only the rearrangements that the layout lists count.
#pragma once

#include "grid.h"

namespace press {

struct CanonicalForm {
  std::array<char, kMaxCells> text;
  int cell_count;
  std::array<uint8_t, kMaxCells> original_cell;  // by canonical cell
  std::array<uint8_t, kMaxSize> original_digit;  // by canonical digit

  Grid grid() const { return {text.data(), static_cast<size_t>(cell_count)}; }
};

// Stored ids are hashes of this form, so its output must never change.
CanonicalForm canonical_form(const Layout& layout, Grid puzzle);

}  // namespace press

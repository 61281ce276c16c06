// The canonical form is the one grid that stands for a puzzle and all its disguises. A disguise may
// relabel digits, swap lines within a band or stack, swap bands or stacks, and transpose a grid
// whose boxes are square. With any further rule, only the rearrangements that the layout lists
// count. A samurai has both: its lines move within the listed turns and reflections.
#pragma once

#include <string>

#include "grid.h"

namespace press {

struct CanonicalForm {
  std::array<char, kMaxCells> text;
  int cell_count;
  std::array<CellNumber, kMaxCells> original_cell;  // It is indexed by canonical cell.
  std::array<uint8_t, kMaxSize> original_digit;     // It is indexed by canonical digit.

  Grid grid() const { return {text.data(), static_cast<size_t>(cell_count)}; }
};

// An id covers every disguise. A rating covers only those that move each unit onto a unit, since a
// person finds an implied unit harder to use than one that is drawn.
enum class Disguises { kAll, kKeepingUnits };

// Stored ids are hashes of this form, so its output must never change. It throws
// std::overflow_error if the search outgrows its budget. Only a jigsaw has `regions`.
CanonicalForm canonical_form(const Layout& layout, Grid puzzle, std::string_view regions,
                             Disguises disguises);

// Moves a jigsaw's regions as the form moves its cells, and numbers them in order of appearance.
std::string canonical_regions(const CanonicalForm& form, std::string_view regions);

}  // namespace press

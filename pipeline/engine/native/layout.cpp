#include "layout.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace press {
namespace {

void require(bool condition) {
  if (!condition) throw std::invalid_argument("not a layout that the kernel can hold");
}

}  // namespace

Layout::Layout(int structure, int height, int width, const std::vector<UnitSpec>& unit_specs,
               const std::vector<Rearrangement>& rearrangements)
    : Dimensions(height, width, static_cast<int>(unit_specs.size())),
      structure(static_cast<Structure>(structure)),
      rearrangements(rearrangements) {
  require(0 <= structure && this->structure <= Structure::kOther);
  require(height == box_height && width == box_width && std::ssize(unit_specs) == unit_count);
  require(height > 1 && width > 1 && size <= kMaxSize && unit_count <= kMaxUnits);
  for (int index = 0; index < unit_count; ++index) {
    const auto& [kind, cells] = unit_specs[index];
    require(0 <= kind && kind <= static_cast<int>(UnitKind::kExtra));
    require(std::ssize(cells) == size && std::is_sorted(cells.begin(), cells.end()));
    Unit& unit = units[index];
    unit.kind = static_cast<UnitKind>(kind);
    for (int position = 0; position < size; ++position) {
      require(0 <= cells[position] && cells[position] < cell_count);
      unit.cells[position] = cells[position];
      unit.cell_set.add(cells[position]);
    }
  }
  require_true_structure();
  seat_cells();
  find_crossings();
}

bool Layout::has_only_lines_and_boxes() const {
  if (unit_count != 3 * size) return false;
  for (int cell = 0; cell < cell_count; ++cell) {
    const int row = cell / size, column = cell % size;
    const int box = row / box_height * box_height + column / box_width;
    const auto lies_in = [&](int unit, UnitKind kind) {
      return units[unit].kind == kind && units[unit].cell_set.has(cell);
    };
    if (!lies_in(box, UnitKind::kBox) || !lies_in(size + column, UnitKind::kColumn) ||
        !lies_in(2 * size + row, UnitKind::kRow)) {
      return false;
    }
  }
  return true;
}

// The tuned solver and the canonical form never look at the units, so a wrongly stated structure
// would silently give wrong answers.
void Layout::require_true_structure() const {
  if (structure != Structure::kOther) {
    require(has_only_lines_and_boxes() && rearrangements.empty());
    require((structure == Structure::kClassic) == (box_height == 3 && box_width == 3));
  }
  std::vector<int> all_cells(cell_count);
  std::iota(all_cells.begin(), all_cells.end(), 0);
  for (Rearrangement cells : rearrangements) {
    std::ranges::sort(cells);
    require(cells == all_cells);
  }
}

void Layout::seat_cells() {
  for (UnitKind kind : {UnitKind::kBox, UnitKind::kRow, UnitKind::kColumn, UnitKind::kExtra}) {
    for (int unit = 0; unit < unit_count; ++unit) {
      if (units[unit].kind != kind) continue;
      for (int position = 0; position < size; ++position) {
        const int cell = units[unit].cells[position];
        seats[cell].seats.at(seats[cell].size++) = {static_cast<uint16_t>(unit), bit(position)};
        peer_set[cell] = peer_set[cell] | units[unit].cell_set;
        peer_set[cell].remove(cell);
      }
    }
  }
}

void Layout::find_crossings() {
  for (int source = 0; source < unit_count; ++source) {
    for (int target = 0; target < unit_count; ++target) {
      const CellSet shared = units[source].cell_set & units[target].cell_set;
      if (source == target || shared.size() < 2) continue;
      crossings.push_back(
          {source, target, units[source].positions_of(shared), units[target].positions_of(shared)});
    }
  }
  const auto kinds = [&](const Crossing& crossing) {
    return std::pair(units[crossing.source].kind, units[crossing.target].kind);
  };
  std::stable_sort(crossings.begin(), crossings.end(),
                   [&](const Crossing& a, const Crossing& b) { return kinds(a) < kinds(b); });
}

}  // namespace press

#include "layout.h"

#include <algorithm>
#include <stdexcept>

namespace press {
namespace {

void require(bool condition) {
  if (!condition) throw std::invalid_argument("not a layout that the kernel can hold");
}

}  // namespace

Layout::Layout(int height, int width, const std::vector<UnitSpec>& unit_specs,
               const std::vector<std::vector<int>>& line_orders)
    : Dimensions(height, width, static_cast<int>(unit_specs.size())), line_orders(line_orders) {
  require(height == box_height && width == box_width && std::ssize(unit_specs) == unit_count);
  require(height > 1 && width > 1 && size <= kMaxSize && unit_count <= kMaxUnits);
  for (int index = 0; index < unit_count; ++index) {
    const auto& [kind, cells] = unit_specs[index];
    require(std::ssize(cells) == size && std::is_sorted(cells.begin(), cells.end()));
    Unit& unit = units[index];
    unit.kind = static_cast<UnitKind>(kind);
    for (int position = 0; position < size; ++position) {
      require(0 <= cells[position] && cells[position] < cell_count);
      unit.cells[position] = cells[position];
      unit.cell_set.add(cells[position]);
    }
  }
  require(line_orders.empty() != has_diagonals());
  for (const std::vector<int>& order : line_orders) {
    require(std::ssize(order) == size && std::ranges::min(order) == 0 &&
            std::ranges::max(order) == size - 1);
  }
  seat_cells();
  find_crossings();
}

void Layout::seat_cells() {
  for (UnitKind kind : {UnitKind::kBox, UnitKind::kRow, UnitKind::kColumn, UnitKind::kDiagonal}) {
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

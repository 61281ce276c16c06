#include "geometry.h"

#include <algorithm>
#include <stdexcept>

namespace press {
namespace {

void require(bool condition) {
  if (!condition) throw std::invalid_argument("not a geometry that the kernel can hold");
}

}  // namespace

Geometry::Geometry(int box_height, int box_width, const std::vector<UnitSpec>& unit_specs)
    : box_height(box_height),
      box_width(box_width),
      size(box_height * box_width),
      cell_count(size * size),
      unit_count(static_cast<int>(unit_specs.size())) {
  require(box_height > 1 && box_width > 1 && size <= kMaxSize && unit_count <= kMaxUnits);
  all_digits = static_cast<Mask>((1u << size) - 1);
  for (const auto& [kind, cells] : unit_specs) {
    require(std::ssize(cells) == size && std::is_sorted(cells.begin(), cells.end()));
    Unit& unit = units.emplace_back();
    unit.kind = static_cast<UnitKind>(kind);
    for (int position = 0; position < size; ++position) {
      require(0 <= cells[position] && cells[position] < cell_count);
      unit.cells[position] = cells[position];
      unit.cell_set.add(cells[position]);
    }
  }
  seat_cells();
  find_crossings();
}

void Geometry::seat_cells() {
  seats.resize(cell_count);
  peers.resize(cell_count);
  peer_set.resize(cell_count);
  for (UnitKind kind : {UnitKind::kBox, UnitKind::kRow, UnitKind::kColumn, UnitKind::kDiagonal}) {
    for (int unit = 0; unit < unit_count; ++unit) {
      if (units[unit].kind != kind) continue;
      for (int position = 0; position < size; ++position) {
        const int cell = units[unit].cells[position];
        seats[cell].seats.at(seats[cell].size++) = {static_cast<uint16_t>(unit), bit(position)};
        for (int peer : units[unit].cell_set) {
          if (peer == cell || peer_set[cell].has(peer)) continue;
          peers[cell].push_back(peer);
          peer_set[cell].add(peer);
        }
      }
    }
  }
}

void Geometry::find_crossings() {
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

#include "layout.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <stdexcept>

namespace press {
namespace {

constexpr int kMostLeftovers = 5;

void require(bool condition) {
  if (!condition) throw std::invalid_argument("not a layout that the kernel can hold");
}

}  // namespace

Layout::Layout(int structure, int height, int width, const std::vector<UnitSpec>& unit_specs,
               const std::vector<Rearrangement>& rearrangements,
               const std::vector<ImpliedSpec>& implied_specs)
    : Dimensions(height, width, static_cast<int>(unit_specs.size())),
      structure(static_cast<Structure>(structure)),
      rearrangements(rearrangements) {
  require(0 <= structure && this->structure <= Structure::kSamurai);
  require(height == box_height && width == box_width && std::ssize(unit_specs) == unit_count);
  require(height > 1 && width > 1 && size <= kMaxSize);
  require(first_row(grid_count) <= unit_count && unit_count <= kMaxUnits);
  for (int index = 0; index < unit_count; ++index) {
    const auto& [kind, cells] = unit_specs[index];
    require(0 <= kind && kind <= static_cast<int>(UnitKind::kExtra));
    require(std::ssize(cells) == size && std::is_sorted(cells.begin(), cells.end()));
    Unit& unit = units[index];
    unit.kind = static_cast<UnitKind>(kind);
    require(units_of_kind(unit.kind).first <= index && index < units_of_kind(unit.kind).second);
    for (int position = 0; position < size; ++position) {
      require(0 <= cells[position] && cells[position] < cell_count);
      unit.cells[position] = cells[position];
      unit.cell_set.add(cells[position]);
    }
  }
  require_true_structure();
  list_rearrangements();
  for (const ImpliedSpec& spec : implied_specs) add_implied_unit(spec);
  number_lines();
  seat_cells();
  find_crossings();
  if (implied_units.empty()) return;
  std::vector<UnitSpec> all_units = unit_specs;
  for (const Overlap& implied : implied_units) {
    all_units.emplace_back(static_cast<int>(UnitKind::kExtra), listed(implied.leftovers[0]));
  }
  for_search_.reset(new Layout(structure, height, width, all_units, {}, {}));
}

void Layout::set_regions(std::string_view regions) {
  require(structure == Structure::kJigsaw && std::ssize(regions) == cell_count);
  std::array<int, kMaxSize> filled{};
  for (int region = 0; region < size; ++region) units[region].cell_set = {};
  for (int cell = 0; cell < cell_count; ++cell) {
    const int region = regions[cell] - '1';
    require(0 <= region && region < size && filled[region] < size);
    seats[cell].seats[0] = {static_cast<uint16_t>(region), bit(filled[region])};
    units[region].cells[filled[region]++] = cell;
    units[region].cell_set.add(cell);
  }
  for (int cell = 0; cell < cell_count; ++cell) {
    peer_set[cell] = {};
    for (Seat seat : seats[cell]) peer_set[cell] = peer_set[cell] | units[seat.unit].cell_set;
    peer_set[cell].remove(cell);
  }
  find_crossings();
  find_overlaps();
}

bool Layout::has_lines_of_one_grid() const {
  for (int cell = 0; cell < cell_count; ++cell) {
    if (!units[first_column(0) + cell % size].cell_set.has(cell)) return false;
    if (!units[first_row(0) + cell / size].cell_set.has(cell)) return false;
  }
  return true;
}

bool Layout::has_only_lines_and_boxes() const {
  for (int cell = 0; cell < cell_count; ++cell) {
    const int box = cell / size / box_height * box_height + cell % size / box_width;
    if (!units[box].cell_set.has(cell)) return false;
  }
  return unit_count == 3 * size;
}

// The tuned solver and the canonical form never look at the units, so a wrongly stated structure
// would silently give wrong answers.
void Layout::require_true_structure() const {
  require((structure == Structure::kSamurai) == (grid_count > 1));
  if (grid_count == 1) require(has_lines_of_one_grid());
  if (structure == Structure::kJigsaw) require(unit_count == 3 * size && size <= 9);
  if (has_plain_boxes()) {
    require(has_only_lines_and_boxes() && rearrangements.empty());
    require((structure == Structure::kClassic) == (box_height == 3 && box_width == 3));
  }
}

bool Layout::keeps_units(const Rearrangement& cells) const {
  const auto all = std::span(units).first(unit_count);
  return std::ranges::all_of(all, [&](const Unit& unit) {
    CellSet moved;
    for (int place : unit.cell_set) moved.add(cells[place]);
    return std::ranges::find(all, moved, &Unit::cell_set) != all.end();
  });
}

void Layout::list_rearrangements() {
  Rearrangement unmoved(cell_count);
  std::iota(unmoved.begin(), unmoved.end(), 0);
  for (Rearrangement cells : rearrangements) {
    std::ranges::sort(cells);
    require(cells == unmoved);
  }
  if (rearrangements.empty()) rearrangements.push_back(unmoved);
  if (has_plain_boxes() && box_height == box_width) {
    Rearrangement& transposed = rearrangements.emplace_back();
    for (int cell : unmoved) transposed.push_back(cell % size * size + cell / size);
  }
  const auto keeps = [&](const Rearrangement& cells) { return keeps_units(cells); };
  keeping_units =
      std::ranges::stable_partition(rearrangements, keeps).begin() - rearrangements.begin();
  require(keeping_units > 0);
}

void Layout::add_implied_unit(const ImpliedSpec& spec) {
  Overlap& implied = implied_units.emplace_back();
  std::array<int, kMaxCells> surplus{};
  for (int side : {0, 1}) {
    for (int unit : side ? spec.second : spec.first) {
      require(0 <= unit && unit < unit_count && !implied.units[side].has(unit));
      implied.units[side].add(unit);
      for (int cell : units[unit].cell_set) surplus[cell] += side ? -1 : 1;
    }
  }
  for (int cell = 0; cell < cell_count; ++cell) {
    require(surplus[cell] == 0 || surplus[cell] == 1);
    if (surplus[cell]) implied.leftovers[0].add(cell);
  }
  require(implied.leftovers[0].size() == size);
}

// The centre of a samurai has three fixed bands. Each corner adds two, which may change places.
void Layout::number_lines() {
  for (Axis axis : {kRows, kColumns}) {
    const auto [first, end] = units_of_kind(axis == kRows ? UnitKind::kRow : UnitKind::kColumn);
    CellSet numbered;
    int count = 0;
    for (int unit = first; unit < end; ++unit) {
      const CellSet& cells = units[unit].cell_set;
      const CellSet shared = cells & numbered;
      const int line = shared.empty() ? count++ : lines.of_cell[axis][shared.first()];
      for (int cell : cells) lines.of_cell[axis][cell] = line;
      numbered = numbered | cells;
    }
    require(count == line_count && numbered.size() == cell_count);
  }
  for (int group = 0; grid_count > 1 && group < line_count / 3; ++group) {
    lines.family_of_group[group] = group < 3 ? group : (group + 3) / 2;
  }
}

void Layout::seat_cells() {
  for (int cell = 0; cell < cell_count; ++cell) {
    all_cells.add(cell);
    alone[cell].add(cell);
  }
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
  // Each entry has the positions in one unit of the cells that lie in another.
  std::array<std::array<Mask, kMaxUnits>, kMaxUnits> shared{};
  for (int cell = 0; cell < cell_count; ++cell) {
    for (Seat one : seats[cell]) {
      for (Seat other : seats[cell]) shared[one.unit][other.unit] |= one.position;
    }
  }
  crossings.clear();
  const auto add_crossings = [&](std::pair<int, int> sources, std::pair<int, int> targets) {
    for (int source = sources.first; source < sources.second; ++source) {
      for (int target = targets.first; target < targets.second; ++target) {
        if (source == target || !without_lowest(shared[source][target])) continue;
        crossings.push_back({source, target, shared[source][target], shared[target][source]});
      }
    }
  };
  constexpr UnitKind kKinds[] = {UnitKind::kBox, UnitKind::kColumn, UnitKind::kRow,
                                 UnitKind::kExtra};
  for (UnitKind source : kKinds) {
    for (UnitKind target : kKinds) add_crossings(units_of_kind(source), units_of_kind(target));
  }
}

// Each band of two or more lines is set against the regions that lie mostly within it, if there
// are as many of those as lines. A band at an edge has the same leftovers as the rest of the grid,
// so only the narrower of the two is listed. One line against one region is pointing or claiming.
void Layout::find_overlaps() {
  overlaps.clear();
  for (int first_line : {first_row(0), first_column(0)}) {
    for (int start = 0; start < size; ++start) {
      Overlap overlap;
      CellSet band;
      std::array<int, kMaxSize> within{};
      for (int width = 1; start + width <= size; ++width) {
        if (2 * width > size && (start == 0 || start + width == size)) break;
        const int line = first_line + start + width - 1;
        overlap.units[0].add(line);
        band = band | units[line].cell_set;
        for (int cell : units[line].cell_set) ++within[seats[cell].begin()->unit];
        overlap.units[1] = {};
        CellSet regions;
        for (int region = 0; region < size; ++region) {
          if (2 * within[region] < size) continue;
          overlap.units[1].add(region);
          regions = regions | units[region].cell_set;
        }
        if (width == 1 || overlap.units[1].size() != width || band == regions) continue;
        overlap.leftovers = {band - regions, regions - band};
        if (overlap.leftovers[0].size() <= kMostLeftovers) overlaps.push_back(overlap);
      }
    }
  }
  std::ranges::stable_sort(overlaps, {},
                           [](const Overlap& each) { return each.leftovers[0].size(); });
}

}  // namespace press

#include "digger.h"

#include <algorithm>
#include <stdexcept>

#include "grid.h"
#include "random.h"

namespace press {
namespace {

// Fills cells in reading order with random digits that fit, backing up at a dead end.
void fill_randomly(const Geometry& geometry, Random& random, char* grid) {
  std::array<Mask, kMaxUnits> used{};
  std::array<Mask, kMaxCells> untried;
  const auto toggle = [&](int cell) {
    for (Seat seat : geometry.seats[cell]) used[seat.unit] ^= bit(digit_of(grid[cell]));
  };
  for (int cell = 0; cell < geometry.cell_count; ++cell) {
    untried[cell] = geometry.all_digits;
    for (Seat seat : geometry.seats[cell]) untried[cell] &= ~used[seat.unit];
    while (!untried[cell]) toggle(--cell);
    unsigned rest = untried[cell];
    for (int skip = random.below(count(untried[cell])); skip > 0; --skip) rest &= rest - 1;
    grid[cell] = symbol_of(lowest(rest));
    untried[cell] &= ~bit(lowest(rest));
    toggle(cell);
  }
}

DigPlan plan_with_orbits(const Geometry& geometry, const DigOrder& order) {
  DigPlan plan{};
  CellSet seen;
  for (const std::vector<int>& cells : order.orbits) {
    if (cells.empty() || cells.size() > 4) throw std::invalid_argument("an orbit has 1 to 4 cells");
    for (int cell : cells) {
      if (cell < 0 || cell >= geometry.cell_count || seen.has(cell)) {
        throw std::invalid_argument("orbits must not overlap or leave the grid");
      }
      seen.add(cell);
    }
    Orbit& orbit = plan.orbits[plan.orbit_count++];
    orbit.size = cells.size();
    std::copy(cells.begin(), cells.end(), orbit.cells);
  }
  return plan;
}

}  // namespace

std::string dig_puzzles(const Geometry& geometry, const TunedBuild& build, const DigOrder& order,
                        uint64_t stream, uint64_t first, size_t count) {
  if (!geometry.is_classic()) throw std::invalid_argument("the digger is for classic 9x9 grids");
  if (order.lowest_stop < 0 || order.highest_stop < order.lowest_stop ||
      order.highest_stop > geometry.cell_count) {
    throw std::invalid_argument("not a range of clue counts");
  }
  std::vector<DigPlan> plans(count, plan_with_orbits(geometry, order));
  for (DigPlan& plan : plans) {
    Random random(stream, first++);
    fill_randomly(geometry, random, plan.grid);
    random.shuffle(plan.orbits, plan.orbit_count);
    plan.fewest_clues =
        order.lowest_stop + random.below(order.highest_stop - order.lowest_stop + 1);
  }
  build.dig(plans.data(), count);
  std::string puzzles;
  for (const DigPlan& plan : plans) puzzles.append(plan.grid, geometry.cell_count);
  return puzzles;
}

}  // namespace press

#include "digger.h"

#include <algorithm>
#include <stdexcept>

#include "../tuned/tuned.h"
#include "filling.h"

namespace press {

DigPlan blank_plan(const Layout& layout, const ClueLimits& clues) {
  if (clues.lowest_stop < 0 || clues.highest_stop < clues.lowest_stop ||
      clues.highest_stop > layout.cell_count) {
    throw std::invalid_argument("not a range of clue counts");
  }
  DigPlan plan{};
  CellSet seen;
  for (const std::vector<int>& cells : clues.orbits) {
    if (cells.empty() || cells.size() > 4) throw std::invalid_argument("an orbit has 1 to 4 cells");
    for (int cell : cells) {
      if (cell < 0 || cell >= layout.cell_count || seen.has(cell)) {
        throw std::invalid_argument("orbits must not overlap or leave the grid");
      }
      seen.add(cell);
    }
    Orbit& orbit = plan.orbits[plan.orbit_count++];
    orbit.size = cells.size();
    std::ranges::copy(cells, orbit.cells.begin());
  }
  return plan;
}

void begin_digging(const Layout& layout, const ClueLimits& clues, Random& random, DigPlan& plan) {
  plan.puzzle = plan.solution;
  plan.clue_count = layout.cell_count;
  random.shuffle(plan.orbits.data(), plan.orbit_count);
  plan.fewest_clues = clues.lowest_stop + random.below(clues.highest_stop - clues.lowest_stop + 1);
}

std::vector<DigPlan> plan_digs(const Layout& layout, const ClueLimits& clues, Draws draws) {
  std::vector<DigPlan> plans(draws.count, blank_plan(layout, clues));
  for (DigPlan& plan : plans) {
    Random random(draws.stream, draws.first++);
    fill_randomly(layout, random, plan.solution.data());
    begin_digging(layout, clues, random, plan);
  }
  return plans;
}

std::string dig_puzzles(const Layout& layout, const ClueLimits& clues, Draws draws) {
  if (layout.structure != Structure::kClassic) {
    throw std::invalid_argument("this digger is for classic 9x9 grids");
  }
  std::vector<DigPlan> plans = plan_digs(layout, clues, draws);
  std::vector<DigPlan*> all;
  for (DigPlan& plan : plans) all.push_back(&plan);
  tuned::dig(all);
  std::string puzzles;
  for (const DigPlan& plan : plans) puzzles += plan.grid(layout);
  return puzzles;
}

}  // namespace press

#include "by_singles.h"

#include <algorithm>

#include "lone_singles.h"

namespace press {
namespace {

// The lanes take as long for a few puzzles as for a full set. Both ways give the same puzzles.
constexpr size_t kFewestWorthLanes = 48;

// Calls `work` on as many items at a time as there are lanes.
template <class Item, class Work>
void in_lanes(std::span<Item> items, Work work) {
  for (size_t at = 0; at < items.size(); at += SinglesBatch::kLanes) {
    work(items.subspan(at, std::min<size_t>(SinglesBatch::kLanes, items.size() - at)));
  }
}

void dig_side_by_side(const Layout& layout, std::span<DigPlan* const> plans, Singles singles) {
  SinglesBatch batch(layout);
  const auto toggle = [&](int lane, const Orbit& orbit) {
    for (int cell : orbit) batch.toggle(lane, cell, digit_of(plans[lane]->solution[cell]));
  };
  int turns = 0;
  for (int lane = 0; lane < std::ssize(plans); ++lane) {
    batch.load(lane, plans[lane]->grid(layout));
    turns = std::max(turns, plans[lane]->orbit_count);
  }
  for (int turn = 0; turn < turns; ++turn) {
    SinglesBatch::Lanes trying;
    for (int lane = 0; lane < std::ssize(plans); ++lane) {
      const DigPlan& plan = *plans[lane];
      if (turn >= plan.orbit_count || !plan.can_spare(plan.orbits[turn])) continue;
      toggle(lane, plan.orbits[turn]);
      trying.add(lane);
    }
    if (trying.empty()) continue;
    const SinglesBatch::Lanes finished = batch.finished_by(singles);
    for (int lane : trying& finished) plans[lane]->remove(plans[lane]->orbits[turn]);
    for (int lane : trying - finished) toggle(lane, plans[lane]->orbits[turn]);
  }
}

}  // namespace

std::vector<CellSet> left_by(const Layout& layout, std::span<DigPlan* const> plans,
                             Singles singles) {
  std::vector<CellSet> left;
  in_lanes(plans, [&](auto some) {
    SinglesBatch batch(layout);
    SinglesBatch::Lanes used;
    for (int lane = 0; lane < std::ssize(some); ++lane) {
      batch.load(lane, some[lane]->grid(layout));
      used.add(lane);
    }
    const size_t first = left.size();
    left.resize(first + some.size());
    const auto blank = batch.left_by(singles);
    for (int cell = 0; cell < layout.cell_count; ++cell) {
      for (int lane : blank[cell] & used) left[first + lane].add(cell);
    }
  });
  return left;
}

void dig_by_singles(const Layout& layout, std::span<DigPlan* const> plans, Singles singles) {
  in_lanes(plans, [&](auto some) {
    if (some.size() >= kFewestWorthLanes) return dig_side_by_side(layout, some, singles);
    for (DigPlan* plan : some) LoneSingles(layout, *plan).dig(*plan, singles);
  });
}

}  // namespace press

// A classic puzzle whose rating is out of range is changed on the same solution grid. If it is too
// hard, one more orbit of clues is added, and several orbits are tried in turn; that needs no
// search. Failing that, or if it is too easy, a few clues are put back and it is dug again, reusing
// the unavoidable sets already found for the grid.
//
// Any other kind is dug for as long as the techniques within the limits still finish it.
#include "steering.h"

#include <algorithm>

#include "../rater/ladder.h"
#include "../tuned/tuned.h"
#include "by_ladder.h"
#include "by_singles.h"

namespace press {
namespace {

constexpr int kEasings = 6, kCluesBack = 8;

class Walk {
 public:
  Walk(DigPlan& plan, Random random, int orbit_count)
      : plan(&plan), random_(random), orbit_count_(orbit_count) {}

  void move_on(bool too_hard) {
    if (easings_ > 0) plan->remove(plan->orbits[held_ + easings_ - 1]);
    if (easings_ == 0) sort_orbits();
    if ((too_hard || easings_ > 0) && easings_ < kEasings && held_ + easings_ < orbit_count_) {
      plan->put_back(plan->orbits[held_ + easings_++]);
      return;
    }
    // The clues put back are tried last, so that others go in their place.
    easings_ = 0;
    const int wanted = plan->clue_count + kCluesBack;
    for (plan->orbit_count = held_;
         plan->clue_count < wanted && plan->orbit_count < orbit_count_;) {
      plan->put_back(plan->orbits[plan->orbit_count++]);
    }
  }

  bool needs_digging() const { return easings_ == 0; }

  DigPlan* plan;
  int rating = 0;

 private:
  // Shuffles the orbits, and moves those that are clues to the front.
  void sort_orbits() {
    random_.shuffle(plan->orbits.data(), orbit_count_);
    held_ = 0;
    for (int i = 0; i < orbit_count_; ++i) {
      if (plan->holds(plan->orbits[i])) std::swap(plan->orbits[held_++], plan->orbits[i]);
    }
  }

  Random random_;
  int orbit_count_, held_ = 0, easings_ = 0;
};

// Singles finish most puzzles, so those are found in bulk and only the rest go to the rater.
void rate_roughly(const Layout& layout, SteeringLimits limits, std::vector<Walk>& walks) {
  std::vector<DigPlan*> plans;
  for (const Walk& walk : walks) plans.push_back(walk.plan);
  const std::vector<CellSet> left = left_by(layout, plans, Singles::kAll);
  std::vector<CellSet> left_by_hidden;
  if (limits.lowest <= int(Singles::kAll))
    left_by_hidden = left_by(layout, plans, Singles::kHidden);
  for (size_t i = 0; i < walks.size(); ++i) {
    if (left[i].empty()) {
      const bool is_easy = !left_by_hidden.empty() && left_by_hidden[i].empty();
      walks[i].rating = int(is_easy ? Singles::kHidden : Singles::kAll);
      continue;
    }
    const auto stuck = plans[i]->solution_without(left[i]);
    Board board(layout, Grid(stuck.data(), layout.cell_count));
    walks[i].rating = rough_rating(board, limits.lowest - 1, limits.ceiling);
  }
}

// This function and `dig_to` both return the plans whose puzzles are in range.

std::vector<DigPlan*> walk_to(const Layout& layout, SteeringLimits limits,
                              std::span<DigPlan* const> plans, Draws draws) {
  std::vector<Walk> walks;
  for (DigPlan* plan : plans) {
    walks.emplace_back(*plan, Random(~draws.stream, draws.first++), plan->orbit_count);
  }
  std::vector<DigPlan*> met;
  for (int tries = 1; !walks.empty(); ++tries) {
    std::vector<DigPlan*> pending;
    for (const Walk& walk : walks) {
      if (walk.needs_digging()) pending.push_back(walk.plan);
    }
    tuned::dig(pending);
    rate_roughly(layout, limits, walks);
    std::erase_if(walks, [&](const Walk& walk) {
      if (walk.rating < limits.lowest || walk.rating > limits.highest)
        return tries >= limits.most_tries;
      met.push_back(walk.plan);
      return true;
    });
    for (Walk& walk : walks) walk.move_on(walk.rating > limits.highest);
  }
  std::ranges::sort(met);
  return met;
}

std::vector<DigPlan*> dig_to(const Layout& layout, SteeringLimits limits,
                             std::vector<DigPlan*> plans) {
  if (limits.lowest > int(Singles::kAll)) {
    std::erase_if(
        plans, [&](DigPlan* plan) { return dig_by_ladder(layout, *plan, limits) < limits.lowest; });
    return plans;
  }
  dig_by_singles(layout, plans, limits.hardest_singles());
  if (limits.lowest > int(Singles::kHidden)) {
    const std::vector<CellSet> left = left_by(layout, plans, Singles::kHidden);
    std::vector<DigPlan*> kept;
    for (size_t i = 0; i < plans.size(); ++i) {
      if (!left[i].empty()) kept.push_back(plans[i]);
    }
    return kept;
  }
  return plans;
}

}  // namespace

std::vector<Find> steer(const Layout& layout, const ClueLimits& clues, SteeringLimits limits,
                        Draws draws) {
  std::vector<DigPlan> plans = plan_digs(layout, clues, draws);
  std::vector<DigPlan*> all;
  for (DigPlan& plan : plans) all.push_back(&plan);
  const bool walks =
      layout.structure == Structure::kClassic && limits.highest > int(Singles::kHidden);
  std::vector<Find> finds;
  for (DigPlan* plan : walks ? walk_to(layout, limits, all, draws) : dig_to(layout, limits, all)) {
    finds.emplace_back(draws.first + (plan - plans.data()), plan->grid(layout), std::nullopt);
  }
  return finds;
}

}  // namespace press

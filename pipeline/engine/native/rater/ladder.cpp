#include "ladder.h"

#include <variant>

#include "../canonical.h"
#include "chains/chains.h"
#include "techniques/techniques.h"
#include "undisguise.h"

namespace press {
namespace {

struct Rung {
  int least_value;
  Finding (*find)(const Board&, Budget&);
};

template <Finding (*find)(const Board&), int value>
constexpr Rung kPlain = {value, [](const Board& board, Budget&) { return find(board); }};

template <auto find, int size, Technique technique, int value>
constexpr Rung kSized = {
    value, [](const Board& board, Budget&) { return find(board, size, technique, value); }};

using enum Technique;

// A dear step on an early rung is taken before a cheap one on a later rung.
constexpr Rung kLadder[] = {
    kPlain<find_full_house, 10>,
    kPlain<find_hidden_single, 12>,
    kPlain<find_direct_intersection, 17>,
    kSized<find_direct_hidden_set, 2, kDirectHiddenPair, 20>,
    kPlain<find_naked_single, 23>,
    kSized<find_direct_hidden_set, 3, kDirectHiddenTriple, 25>,
    kPlain<find_intersection, 26>,
    kSized<find_naked_set, 2, kNakedPair, 30>,
    kSized<find_fish, 2, kXWing, 32>,
    kSized<find_hidden_set, 2, kHiddenPair, 34>,
    kSized<find_naked_set, 3, kNakedTriple, 36>,
    kSized<find_fish, 3, kSwordfish, 38>,
    kSized<find_hidden_set, 3, kHiddenTriple, 40>,
    kPlain<find_xy_wing, 42>,
    kPlain<find_xyz_wing, 44>,
    kPlain<find_unique_loop, 45>,
    kSized<find_naked_set, 4, kNakedQuad, 50>,
    kSized<find_fish, 4, kJellyfish, 52>,
    kSized<find_hidden_set, 4, kHiddenQuad, 54>,
    kPlain<find_bug, 56>,
    kPlain<find_aligned_pair, 62>,
    {65, find_simple_chain},
    kPlain<find_aligned_triple, 75>,
    {75, find_nishio},
    {80, find_multiple_chains},
    {85, find_dynamic_chains},
    {90, find_dynamic_chains_plus},
};
constexpr int kNestedChainsValue = 95;
constexpr int64_t kWorkPerPuzzle = 20'000'000;

// The next step or, failing that, the least that it could be worth.
std::variant<Step, int> next_step(const Board& board, int ceiling, Budget& budget) {
  for (const Rung& rung : kLadder) {
    if (rung.least_value > ceiling) return rung.least_value;
    if (Finding step = rung.find(board, budget)) return std::move(*step);
    if (budget.is_spent()) return rung.least_value;
  }
  return kNestedChainsValue;
}

template <class Watch>
Grade climb(Board board, int ceiling, Watch watch) {
  Grade grade;
  Budget budget(kWorkPerPuzzle);
  while (!board.is_solved()) {
    const std::variant<Step, int> next = next_step(board, ceiling, budget);
    const Step* step = std::get_if<Step>(&next);
    if (!step) {
      if (std::get<int>(next) == kNestedChainsValue) grade.hardest = kNestedChains;
      grade.rating = std::max(grade.rating, std::get<int>(next));
      return grade;
    }
    grade.techniques |= uint64_t{1} << static_cast<int>(step->technique);
    if (step->value > grade.rating) {
      grade.rating = step->value;
      grade.hardest = step->technique;
      if (grade.rating > ceiling) return grade;
    }
    step->apply_to(board);
    watch(*step);
  }
  grade.finished = true;
  return grade;
}

}  // namespace

Grade grade(const Geometry& geometry, Grid puzzle, int ceiling, bool with_effort) {
  const Board start(geometry, canonical_form(geometry, puzzle).grid());
  std::vector<Step> advanced;
  Grade grade = climb(start, ceiling, [&](const Step& step) {
    if (with_effort && step.value > 15 && step.technique != kNakedSingle) advanced.push_back(step);
  });
  if (with_effort && grade.rating <= ceiling) grade.effort = measure_effort(start, advanced);
  return grade;
}

std::vector<Step> solution_path(const Geometry& geometry, Grid puzzle) {
  const CanonicalForm form = canonical_form(geometry, puzzle);
  std::vector<Step> path;
  climb(Board(geometry, form.grid()), kNoCeiling,
        [&](const Step& step) { path.push_back(undisguised(geometry, form, step)); });
  return path;
}

}  // namespace press

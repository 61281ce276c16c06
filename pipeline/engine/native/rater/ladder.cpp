#include "ladder.h"

#include <functional>
#include <variant>

#include "chains/chains.h"
#include "rated_form.h"
#include "techniques/mask_lanes.h"
#include "techniques/techniques.h"

namespace press {
namespace {

struct Rung {
  int least_value;
  Finding (*find)(const Board&, Scope, Budget&);
};

template <Finding (*find)(const Board&), int value>
constexpr Rung kPlain = {value, [](const Board& board, Scope, Budget&) { return find(board); }};

template <Finding (*find)(const Board&, Budget&), int value>
constexpr Rung kChains = {
    value, [](const Board& board, Scope, Budget& budget) { return find(board, budget); }};

template <auto find, int size, Technique technique, int value>
constexpr Rung kSized = {value, [](const Board& board, Scope scope, Budget&) {
                           return find(board, scope, size, technique, value);
                         }};

using enum Technique;

// The first rung that finds a step is used, even if a later rung has a step of lower value.
constexpr Rung kLadder[] = {
    kPlain<find_full_house, 10>,
    kPlain<find_hidden_single, 12>,
    kPlain<find_direct_intersection, 17>,
    kSized<find_direct_hidden_set, 2, kDirectHiddenPair, 20>,
    kPlain<find_naked_single, 23>,
    kSized<find_direct_hidden_set, 3, kDirectHiddenTriple, 25>,
    kPlain<find_intersection, 26>,
    kSized<find_leftovers, 3, kLawOfLeftovers, 29>,
    kPlain<find_in_implied_unit, 29>,
    kSized<find_naked_set, 2, kNakedPair, 30>,
    kSized<find_fish, 2, kXWing, 32>,
    kSized<find_hidden_set, 2, kHiddenPair, 34>,
    kSized<find_naked_set, 3, kNakedTriple, 36>,
    kSized<find_fish, 3, kSwordfish, 38>,
    kSized<find_leftovers, 5, kLawOfLeftovers, 39>,
    kSized<find_hidden_set, 3, kHiddenTriple, 40>,
    kPlain<find_xy_wing, 42>,
    kPlain<find_xyz_wing, 44>,
    kPlain<find_unique_loop, 45>,
    kSized<find_naked_set, 4, kNakedQuad, 50>,
    kSized<find_fish, 4, kJellyfish, 52>,
    kSized<find_hidden_set, 4, kHiddenQuad, 54>,
    kPlain<find_bug, 56>,
    kPlain<find_aligned_pair, 62>,
    kChains<find_simple_chain, 65>,
    kPlain<find_aligned_triple, 75>,
    kChains<find_nishio, 75>,
    kChains<find_multiple_chains, 80>,
    kChains<find_dynamic_chains, 85>,
    kChains<find_dynamic_chains_plus, 90>,
};
constexpr int kNestedChainsValue = 95;
constexpr int64_t kWorkPerPuzzle = 20'000'000;

// Says how much of a solve must be exact. A lower precision allows more shortcuts.
enum class Precision {
  // Every step is taken and reported separately.
  kEveryStep,
  // Once hidden singles cannot change the summary, they are placed in bulk and not reported.
  kSummary,
  // In addition, the direct techniques are skipped once the rating is above 2.5. Their ordinary
  // forms, which rate up to 4.0, do the same work.
  kLevel,
};

bool is_direct(const Rung& rung) {
  return rung.least_value == 17 || rung.least_value == 20 || rung.least_value == 25;
}

// Tries the rungs in turn. For each rung, it remembers which units and digits have changed since
// that rung last found nothing.
class StepFinder {
 public:
  explicit StepFinder(const Board& board) : board_(board) {
    const Layout& layout = board.layout();
    Scope all{{}, layout.all_digits};
    for (int unit = 0; unit < layout.unit_count; ++unit) all.units.add(unit);
    scopes_.fill(all);
  }

  // Returns the next step. If there is none within the ceiling and the budget, it returns a lower
  // bound on the value of that step.
  std::variant<Step, int> next(int ceiling, bool try_direct) {
    for (size_t index = 0; index < std::size(kLadder); ++index) {
      const Rung& rung = kLadder[index];
      if (rung.least_value > ceiling) return rung.least_value;
      if (rung.least_value == kFirstScoped) widen_scopes();
      if (!try_direct && is_direct(rung)) continue;
      if (Finding step = rung.find(board_, scopes_[index], budget_)) return std::move(*step);
      if (budget_.is_spent()) return rung.least_value;
      scopes_[index] = {};
    }
    return kNestedChainsValue;
  }

 private:
  // This is the value of the first rung that uses its scope.
  static constexpr int kFirstScoped = 20;

  void widen_scopes() {
    Scope changed{};
    for (int unit = 0; unit < board_.layout().unit_count; ++unit) {
      const Mask digits = lanes_where(board_.places(unit), seen_[unit], std::not_equal_to());
      seen_[unit] = board_.places(unit);
      changed.units.add_if(digits != 0, unit);
      changed.digits |= digits;
    }
    for (Scope& scope : scopes_) {
      scope = {scope.units | changed.units, Mask(scope.digits | changed.digits)};
    }
  }

  const Board& board_;
  Budget budget_{kWorkPerPuzzle};
  std::array<Scope, std::size(kLadder)> scopes_;
  std::array<Options, kMaxUnits> seen_{};
};

constexpr uint64_t bit_of(Technique technique) {
  return uint64_t{1} << static_cast<int>(technique);
}

// Returns whether further hidden singles and full houses would leave the summary as it is.
bool is_past_hidden_singles(const PathSummary& summary) {
  constexpr uint64_t kBoth = bit_of(kFullHouse) | bit_of(kHiddenSingle);
  return summary.rating >= 15 && (summary.techniques & kBoth) == kBoth;
}

// Solves as far as the ceiling allows. Each step updates the summary and is passed to `on_step`.
template <class OnStep>
PathSummary solve_by_ladder(Board& board, PathSummary summary, int ceiling, Precision precision,
                            OnStep on_step) {
  StepFinder finder(board);
  while (!board.is_solved()) {
    const std::variant<Step, int> next =
        finder.next(ceiling, precision != Precision::kLevel || summary.rating <= 25);
    const Step* step = std::get_if<Step>(&next);
    if (!step) {
      if (std::get<int>(next) == kNestedChainsValue) summary.hardest = kNestedChains;
      summary.rating = std::max(summary.rating, std::get<int>(next));
      return summary;
    }
    summary.techniques |= bit_of(step->technique);
    if (step->value > summary.rating) {
      summary.rating = step->value;
      summary.hardest = step->technique;
      if (summary.rating > ceiling) return summary;
    }
    step->apply_to(board);
    on_step(*step);
    if (precision != Precision::kEveryStep && is_past_hidden_singles(summary)) {
      place_hidden_singles(board);
    }
  }
  summary.finished = true;
  return summary;
}

}  // namespace

PathSummary summarise_path(const Layout& layout, Grid puzzle, std::string_view regions, int ceiling,
                           bool with_effort) {
  const RatedForm rated(layout, puzzle, regions);
  const Board start = rated.board();
  Board board = start;
  std::vector<Step> advanced;
  PathSummary summary =
      solve_by_ladder(board, {}, ceiling, Precision::kSummary, [&](const Step& step) {
        if (with_effort && step.value > 15 && step.technique != kNakedSingle)
          advanced.push_back(step);
      });
  if (with_effort && summary.rating <= ceiling) summary.effort = measure_effort(start, advanced);
  return summary;
}

int rough_rating(Board& board, int floor, int ceiling) {
  place_hidden_singles(board);
  while (const Finding single = find_naked_single(board)) {
    single->apply_to(board);
    place_hidden_singles(board);
  }
  const PathSummary so_far{.rating = std::max(23, floor),
                           .techniques = bit_of(kFullHouse) | bit_of(kHiddenSingle)};
  return solve_by_ladder(board, so_far, ceiling, Precision::kLevel, [](const Step&) {}).rating;
}

std::vector<Step> solution_path(const Layout& layout, Grid puzzle, std::string_view regions) {
  const RatedForm rated(layout, puzzle, regions);
  std::vector<Step> path;
  Board board = rated.board();
  solve_by_ladder(board, {}, kNoCeiling, Precision::kEveryStep,
                  [&](const Step& step) { path.push_back(rated.original_step(step)); });
  return path;
}

}  // namespace press

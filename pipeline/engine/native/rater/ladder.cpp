#include "ladder.h"

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <variant>

#include "chains/chains.h"
#include "mask_lanes.h"
#include "rated_form.h"
#include "techniques/techniques.h"

namespace press {
namespace {

struct Rung {
  int least_value;
  Finding (*find)(const Board&, Scope&, Budget&);
};

template <Finding (*find)(const Board&), int value>
constexpr Rung kPlain = {value, [](const Board& board, Scope&, Budget&) { return find(board); }};

template <Finding (*find)(const Board&, Budget&), int value>
constexpr Rung kChains = {
    value, [](const Board& board, Scope&, Budget& budget) { return find(board, budget); }};

template <auto find, int size, Technique technique, int value>
constexpr Rung kSized = {value, [](const Board& board, Scope& scope, Budget&) {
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
    {65, [](const Board& board, Scope& scope,
            Budget& budget) { return find_simple_chain(board, budget, scope.digits); }},
    {75,
     [](const Board& board, Scope& scope, Budget&) { return find_aligned_triple(board, scope); }},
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
  // Full houses and hidden singles are placed in bulk, and not reported.
  kSummary,
  // In addition, the direct techniques are skipped once the rating is above 2.5. Their ordinary
  // forms, which rate up to 4.0, do the same work.
  kLevel,
};

bool is_direct(const Rung& rung) {
  return rung.least_value == 17 || rung.least_value == 20 || rung.least_value == 25;
}

// Tries the rungs in turn. For each rung, it remembers which units, digits and cells have changed
// since that rung last found nothing.
class StepFinder {
 public:
  StepFinder(const Board& board, bool skips_singles)
      : board_(board), first_(skips_singles ? 2 : 0) {
    const Layout& layout = board.layout();
    Scope all{{}, layout.all_digits, board.open_cells()};
    for (int unit = 0; unit < layout.unit_count; ++unit) all.units.add(unit);
    scopes_.fill(all);
  }

  // Returns the next step. If there is none within the ceiling and the budget, it returns a lower
  // bound on the value of that step.
  std::variant<Step, int> next(int ceiling, bool try_direct) {
    bool are_widened = false;
    for (size_t index = first_; index < std::size(kLadder); ++index) {
      const Rung& rung = kLadder[index];
      if (rung.least_value > ceiling) return rung.least_value;
      if (!try_direct && is_direct(rung)) continue;
      if (rung.least_value >= kFirstScoped && !std::exchange(are_widened, true)) widen_scopes();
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
    for (int digit : Members(changed.digits)) {
      const CellSet& cells = board_.cells_for(digit);
      changed.cells = changed.cells | (std::exchange(seen_cells_[digit], cells) - cells);
    }
    for (Scope& scope : scopes_) {
      scope = {scope.units | changed.units, Mask(scope.digits | changed.digits),
               scope.cells | changed.cells};
    }
  }

  const Board& board_;
  size_t first_;  // This rung is tried first.
  Budget budget_{kWorkPerPuzzle};
  std::array<Scope, std::size(kLadder)> scopes_;
  std::array<Options, kMaxUnits> seen_{};
  std::array<CellSet, kMaxSize> seen_cells_{};
};

constexpr uint64_t bit_of(Technique technique) {
  return uint64_t{1} << static_cast<int>(technique);
}

constexpr int kFullHouseValue = 10, kInBoxValue = 12, kInLineValue = 15;

void note(PathSummary& summary, Technique technique, int value) {
  summary.techniques |= bit_of(technique);
  if (value <= summary.rating) return;
  summary.rating = value;
  summary.hardest = technique;
}

// Places the full houses and hidden singles within the ceiling, and notes what taking them one at a
// time would have noted. That holds if the puzzle is finished in the end, by a full house.
void place_in_bulk(Board& board, PathSummary& summary, int ceiling) {
  const Layout& layout = board.layout();
  if (ceiling < kFullHouseValue) return;
  if (summary.rating < kInLineValue || !(summary.techniques & bit_of(kHiddenSingle))) {
    if (place_full_houses(board)) note(summary, kFullHouse, kFullHouseValue);
    if (ceiling < kInBoxValue) return;
    while (place_hidden_singles(board, layout.box_count)) {
      note(summary, kHiddenSingle, kInBoxValue);
      if (!place_full_houses(board)) break;
    }
  }
  if (ceiling >= kInLineValue && !board.is_solved() &&
      place_hidden_singles(board, layout.unit_count)) {
    note(summary, kHiddenSingle, kInLineValue);
  }
}

// Solves as far as the ceiling allows. Each step updates the summary and is passed to `on_step`.
template <class OnStep>
PathSummary solve_by_ladder(Board& board, PathSummary summary, int ceiling, Precision precision,
                            OnStep on_step) {
  const bool in_bulk = precision != Precision::kEveryStep;
  std::optional<StepFinder> finder;
  for (;;) {
    if (in_bulk) place_in_bulk(board, summary, ceiling);
    if (board.is_solved()) break;
    if (!finder) finder.emplace(board, in_bulk && ceiling >= kInLineValue);
    std::variant<Step, int> next =
        finder->next(ceiling, precision != Precision::kLevel || summary.rating <= 25);
    Step* step = std::get_if<Step>(&next);
    if (!step) {
      if (std::get<int>(next) == kNestedChainsValue) summary.hardest = kNestedChains;
      summary.rating = std::max(summary.rating, std::get<int>(next));
      return summary;
    }
    note(summary, step->technique, step->value);
    if (summary.rating > ceiling) return summary;
    step->apply_to(board);
    on_step(std::move(*step));
  }
  if (summary.rating) summary.techniques |= bit_of(kFullHouse);
  summary.finished = true;
  return summary;
}

// Returns whether an unfinished path has a full house, which singles placed in bulk do not show.
bool meets_full_house(Board board, const std::vector<Step>& beyond_hidden_singles) {
  for (auto next = beyond_hidden_singles.begin(); !find_full_house(board);) {
    const Finding single = find_hidden_single(board);
    if (!single && next == beyond_hidden_singles.end()) return false;
    (single ? *single : *next++).apply_to(board);
  }
  return true;
}

// The techniques assume that there is one solution. A step on any other puzzle may rule out the
// solution or change nothing, and the ladder must not go on from there.
void require_sound(const Step& step, Grid solution) {
  const auto is_true = [&](Candidate each) { return digit_of(solution[each.cell]) == each.digit; };
  if (std::ranges::any_of(step.removals, is_true) ||
      (step.placement ? !is_true(*step.placement) : step.removals.empty())) {
    throw std::invalid_argument("only proper puzzles are rated");
  }
}

}  // namespace

PathSummary summarise_path(const Layout& layout, Grid form, Grid solution, int ceiling,
                           bool with_effort) {
  const Board start(layout, form);
  Board board = start;
  std::vector<Step> advanced;
  PathSummary summary = solve_by_ladder(board, {}, ceiling, Precision::kSummary, [&](Step step) {
    require_sound(step, solution);
    advanced.push_back(std::move(step));
  });
  if (summary.finished && with_effort) {
    summary.effort = measure_effort(start, solution, advanced, summary.rating > kInLineValue);
  }
  if (!summary.finished && summary.rating <= ceiling && meets_full_house(start, advanced)) {
    summary.techniques |= bit_of(kFullHouse);
  }
  return summary;
}

int rough_rating(Board& board, int floor, int ceiling) {
  const int units = board.layout().unit_count;
  place_hidden_singles(board, units);
  while (const Finding single = find_naked_single(board)) {
    single->apply_to(board);
    place_hidden_singles(board, units);
  }
  const PathSummary so_far{.rating = std::max(23, floor), .techniques = bit_of(kHiddenSingle)};
  return solve_by_ladder(board, so_far, ceiling, Precision::kLevel, [](const Step&) {}).rating;
}

std::vector<Step> solution_path(const Layout& layout, Grid puzzle, std::string_view regions) {
  const RatedForm rated(layout, puzzle, regions);
  std::vector<Step> path;
  Board board = rated.board();
  solve_by_ladder(board, {}, kNoCeiling, Precision::kEveryStep,
                  [&](Step step) { path.push_back(rated.original_step(std::move(step))); });
  return path;
}

}  // namespace press

// Where singles cannot put a removed orbit back, there is nearly always a second solution, and a
// search finds that sooner than the ladder gives up. Both start from where the singles run out.
#include "by_ladder.h"

#include "../rater/ladder.h"
#include "lone_singles.h"
#include "settling.h"

namespace press {
namespace {

constexpr int kMostBranches = 60;  // A clue stays if judging it takes more branches than this.
constexpr int kMostEasings = 24;

// Looks for a second solution. It tries the known digits first, since most rivals differ little.
class RivalSearch {
 public:
  explicit RivalSearch(const DigPlan& plan) : plan_(plan) {}

  // The puzzle was proper with the orbit's clues, so any rival must differ in those cells.
  bool may_find_one(const Layout& layout, Grid puzzle, const Orbit& orbit) {
    Board board(layout.for_search(), puzzle);
    for (int cell : orbit) {
      if (puzzle[cell] != kBlank) continue;
      const int digit = digit_of(plan_.solution[cell]);
      Board rival = board;
      rival.remove(cell, digit);
      if (may_have_solution(rival)) return true;
      board.place(cell, digit);
    }
    return false;
  }

 private:
  // Returns false only if there is certainly no solution.
  bool may_have_solution(Board& board) {
    while (settle(board, [](int, int) {})) {
      if (board.is_solved() || --branches_left_ < 0) return true;
      CellSet cells = board.cells_with_up_to(2);
      if (cells.empty()) cells = board.cells_with_up_to(3);
      const int cell = (cells.empty() ? board.open_cells() : cells).first();
      const int known = digit_of(plan_.solution[cell]);
      const int digit = has(board.candidates(cell), known) ? known : lowest(board.candidates(cell));
      Board guess = board;
      guess.place(cell, digit);
      if (may_have_solution(guess)) return true;
      board.remove(cell, digit);
    }
    return false;
  }

  const DigPlan& plan_;
  int branches_left_ = kMostBranches;
};

class LadderDigger {
 public:
  LadderDigger(const Layout& layout, DigPlan& plan, const SteeringLimits& limits)
      : layout_(layout),
        plan_(plan),
        limits_(limits),
        singles_(layout, plan),
        homes_(plan.homes(layout)) {}

  int dig() {
    for (const Orbit& orbit : orbits()) {
      if (!plan_.holds(orbit) || !plan_.can_spare(orbit)) continue;
      const bool is_hard_enough =
          rating_ >= limits_.lowest && plan_.clue_count <= limits_.most_clues;
      remove(orbit);
      if (!can_do_without(orbit, is_hard_enough)) put_back(orbit);
    }
    return rating_;
  }

 private:
  std::span<const Orbit> orbits() const { return std::span(plan_.orbits).first(plan_.orbit_count); }

  void remove(const Orbit& orbit) {
    plan_.remove(orbit);
    blanks_ = blanks_ | orbit.cell_set();
  }

  void put_back(const Orbit& orbit) {
    plan_.put_back(orbit);
    blanks_ = blanks_ - orbit.cell_set();
  }

  // The orbit has just been removed. If singles put it back, the puzzle is as hard as it was.
  bool can_do_without(const Orbit& orbit, bool by_singles_alone) {
    if (lets_two_digits_swap(orbit)) return false;
    const CellSet left = singles_.left_of(blanks_, orbit.cell_set(), Singles::kAll);
    if ((left & orbit.cell_set()).empty()) return true;
    if (by_singles_alone) return false;
    const auto symbols = plan_.solution_without(left);
    const Grid stuck(symbols.data(), layout_.cell_count);
    if (RivalSearch(plan_).may_find_one(layout_, stuck, orbit)) return false;
    Board stalled(layout_, stuck);
    rough_rating(stalled, limits_.lowest - 1, limits_.lowest - 1);
    const int rating = rating_of(stalled);
    if (rating > limits_.highest) return ease(stalled, orbit);
    rating_ = rating;
    return true;
  }

  // The commonest second solution swaps two digits in some blank cells, and needs no search. Those
  // cells must take in every peer that holds either digit.
  bool lets_two_digits_swap(const Orbit& orbit) const {
    for (int start : orbit) {
      const int digit = digit_of(plan_.solution[start]);
      for (int other : Members(layout_.all_digits ^ bit(digit))) {
        CellSet unreached = homes_[digit] | homes_[other], waiting;
        waiting.add(start);
        while (!waiting.empty() && (waiting - blanks_).empty()) {
          const int cell = waiting.first();
          unreached.remove(cell);
          waiting = (waiting | layout_.peer_set[cell]) & unreached;
        }
        if (waiting.empty()) return true;
      }
    }
    return false;
  }

  int rating_of(Board board) const {
    return rough_rating(board, limits_.lowest - 1, limits_.ceiling);
  }

  // Tries to bring a puzzle that is too hard into range with another orbit than the one just lost.
  // The steps that are too easy to count are already taken, since they hold with more clues.
  bool ease(const Board& stalled, const Orbit& lost) {
    int tries = 0;
    for (const Orbit& orbit : orbits()) {
      const CellSet cells = orbit.cell_set() & stalled.open_cells();
      if (cells.empty() || &orbit == &lost) continue;
      if (++tries > kMostEasings) break;
      Board board = stalled;
      for (int cell : cells) board.place(cell, digit_of(plan_.solution[cell]));
      const int rating = rating_of(board);
      if (rating < limits_.lowest || rating > limits_.highest) continue;
      put_back(orbit);
      rating_ = rating;
      return true;
    }
    return false;
  }

  const Layout& layout_;
  DigPlan& plan_;
  const SteeringLimits& limits_;
  const LoneSingles singles_;
  const std::array<CellSet, kMaxSize> homes_;
  CellSet blanks_;
  int rating_ = 0;
};

}  // namespace

int dig_by_ladder(const Layout& layout, DigPlan& plan, const SteeringLimits& limits) {
  return LadderDigger(layout, plan, limits).dig();
}

}  // namespace press

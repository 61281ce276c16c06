// Nearly every further removal lets in a second solution, and a search finds that sooner than the
// ladder gives up. Both start from where the singles run out.
#include "by_ladder.h"

#include <algorithm>

#include "../rater/ladder.h"
#include "lone_singles.h"
#include "settling.h"

namespace press {
namespace {

constexpr int kMostBranches = 60;  // A clue stays if judging it takes more branches than this.
constexpr int kMostEasings = 12;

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
    int rating = 0;
    for (const Orbit& orbit : orbits()) {
      if (rating >= limits_.lowest && plan_.clue_count <= limits_.most_clues) break;
      if (!plan_.holds(orbit) || !plan_.can_spare(orbit)) continue;
      plan_.remove(orbit);
      const std::optional<int> next = rating_without(orbit);
      if (!next) plan_.put_back(orbit);
      rating = next.value_or(rating);
    }
    return rating;
  }

 private:
  std::span<const Orbit> orbits() const { return std::span(plan_.orbits).first(plan_.orbit_count); }

  // Returns nothing if the orbit, which has just been removed, must be put back.
  std::optional<int> rating_without(const Orbit& orbit) {
    if (lets_two_digits_swap(orbit)) return {};
    const std::string stuck = after_singles();
    if (RivalSearch(plan_).may_find_one(layout_, stuck, orbit)) return {};
    const int rating = rating_of(stuck);
    return rating <= limits_.highest ? rating : ease(stuck, orbit);
  }

  // The commonest second solution swaps two digits in some blank cells, and needs no search. Those
  // cells must take in every peer that holds either digit.
  bool lets_two_digits_swap(const Orbit& orbit) const {
    const CellSet blanks = plan_.blanks(layout_);
    for (int start : orbit) {
      const int digit = digit_of(plan_.solution[start]);
      for (int other : Members(layout_.all_digits ^ bit(digit))) {
        CellSet unreached = homes_[digit] | homes_[other], waiting;
        waiting.add(start);
        while (!waiting.empty() && (waiting - blanks).empty()) {
          const int cell = waiting.first();
          unreached.remove(cell);
          waiting = (waiting | layout_.peer_set[cell]) & unreached;
        }
        if (waiting.empty()) return true;
      }
    }
    return false;
  }

  std::string after_singles() const {
    std::string grid(plan_.solution.data(), layout_.cell_count);
    for (int cell : singles_.left_by(plan_, Singles::kAll)) grid[cell] = kBlank;
    return grid;
  }

  int rating_of(Grid puzzle) const {
    return rough_rating(layout_, puzzle, limits_.lowest - 1, limits_.ceiling);
  }

  // Tries to bring a puzzle that is too hard into range with another orbit than the one just lost.
  // Only a cell that the singles leave can help. Returns the new rating if that works.
  std::optional<int> ease(Grid stuck, const Orbit& lost) {
    int tries = 0;
    for (const Orbit& orbit : orbits()) {
      const auto is_left = [&](int cell) { return stuck[cell] == kBlank; };
      if (&orbit == &lost || std::ranges::none_of(orbit, is_left)) continue;
      if (++tries > kMostEasings) break;
      plan_.put_back(orbit);
      const int rating = rating_of(after_singles());
      if (limits_.lowest <= rating && rating <= limits_.highest) return rating;
      plan_.remove(orbit);
    }
    return {};
  }

  const Layout& layout_;
  DigPlan& plan_;
  const SteeringLimits& limits_;
  const LoneSingles singles_;
  const std::array<CellSet, kMaxSize> homes_;
};

}  // namespace

int dig_by_ladder(const Layout& layout, DigPlan& plan, const SteeringLimits& limits) {
  return LadderDigger(layout, plan, limits).dig();
}

}  // namespace press

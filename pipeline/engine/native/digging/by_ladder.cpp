// If the ladder finishes a puzzle with nothing harder than wings, the puzzle has one solution. The
// harder techniques assume uniqueness, so before they are used a search must prove it. The search
// runs on the rater's board, and shares nothing with the general solver that checks the result.
#include "by_ladder.h"

#include "../rater/ladder.h"
#include "../rater/techniques/techniques.h"

namespace press {
namespace {

constexpr int kHighestThatProves = 44;
constexpr int kMostBranches = 60;  // A clue stays if judging it takes more branches than this.

// Places every single. Returns false at a contradiction.
bool settle(Board& board) {
  for (;;) {
    place_hidden_singles(board);
    const CellSet forced = board.cells_with_up_to(1);
    if (forced.empty()) break;
    const int cell = forced.first();
    if (!board.candidates(cell)) return false;
    board.place(cell, lowest(board.candidates(cell)));
  }
  for (int unit = 0; unit < board.layout().unit_count; ++unit) {
    int placeable = 0;
    for (Mask places : board.places(unit)) placeable += places != 0;
    if (placeable < count(board.open_positions(unit))) return false;
  }
  return true;
}

// Returns false only if there is certainly no solution.
bool may_have_solution(Board board, int& branches_left) {
  while (settle(board)) {
    if (board.is_solved() || --branches_left < 0) return true;
    CellSet cells = board.cells_with_up_to(2);
    if (cells.empty()) cells = board.cells_with_up_to(3);
    const int cell = (cells.empty() ? board.open_cells() : cells).first();
    const int digit = lowest(board.candidates(cell));
    Board guess = board;
    guess.place(cell, digit);
    if (may_have_solution(guess, branches_left)) return true;
    board.remove(cell, digit);
  }
  return false;
}

// The puzzle was proper with the orbit's clues, so any other solution must differ in those cells.
bool is_proper_without(const Layout& layout, const DigPlan& plan, const Orbit& orbit) {
  Board board(layout, plan.grid(layout));
  int branches_left = kMostBranches;
  for (int cell : orbit) {
    const int digit = digit_of(plan.solution[cell]);
    Board rival = board;
    rival.remove(cell, digit);
    if (may_have_solution(rival, branches_left)) return false;
    board.place(cell, digit);
  }
  return true;
}

}  // namespace

int dig_by_ladder(const Layout& layout, DigPlan& plan, const SteeringLimits& limits) {
  int rating = 0;
  for (const Orbit& orbit : std::span(plan.orbits).first(plan.orbit_count)) {
    if (rating >= limits.lowest && plan.clue_count <= limits.most_clues) break;
    if (!plan.holds(orbit) || !plan.can_spare(orbit)) continue;
    plan.remove(orbit);
    const bool ratable =
        limits.highest <= kHighestThatProves || is_proper_without(layout, plan, orbit);
    const int next =
        ratable ? rough_rating(layout, plan.grid(layout), limits.lowest - 1, limits.ceiling)
                : kNoCeiling + 1;
    if (next <= limits.highest) {
      rating = next;
    } else {
      plan.put_back(orbit);
    }
  }
  return rating;
}

}  // namespace press

#include "effort.h"

#include "rungs.h"
#include "techniques/classic.h"
#include "techniques/techniques.h"

namespace press::killer {
namespace {

using enum Technique;
using enum Source;

// These lists were chosen for how well their counts follow the publishers' levels.
constexpr Rung kRoutine[] = {
    {kRuleOf45, 0, find_last_cell, kHidden, 1, 2},
    {kHiddenSingle, 0},
    {kCageCombinations, 0, find_by_combinations, kCages},
    {kNakedSingle, 0},
    on_board(kHiddenPair, 0, classic<find_hidden_set, 2>),
    {kInniesAndOuties, 0, find_by_fillings, kDistinct, kAny, 1},
    {kCombinationFilter, 0, find_by_fillings, kCages, 2},
    {kLastInCage, 0, find_last_cell, kCages, 1},
};
constexpr Rung kAfterAStall[] = {
    {kCageClaiming, 0, find_claimed_digit, kCages},
    on_board(kPointing, 0, classic<find_intersection>),
    {kCageClaiming, 0, find_claimed_digit, kDistinct, kAny, 1},
    {kCagePointing, 0, find_needed_digit, kCages, 2},
    on_board(kNakedTriple, 0, classic<find_naked_set, 3>),
    {kRuleOf45, 0, find_last_cell, kHidden, 1, kAny},
    {kCagePointing, 0, find_needed_digit, kDistinct, kAny, kAny},
};
constexpr Rung kLastResort[] = {{kInniesAndOuties, 0, find_by_fillings, kHidden, 2, kAny}};

class SimulatedSolver {
 public:
  SimulatedSolver(const Layout& layout, const Killer& killer) : board_(layout, killer) {}

  Effort solve() {
    Effort effort;
    while (!board_.board().is_solved()) {
      ++effort.rounds;
      rung_number_ = 0;
      if (advances(kRoutine)) continue;
      ++effort.stalls;
      if (!advances(kAfterAStall) && !advances(kLastResort)) break;
    }
    effort.candidates_left = board_.candidate_count();
    return effort;
  }

 private:
  bool advances(std::span<const Rung> rungs) {
    const int before = board_.candidate_count();
    for (const Rung& rung : rungs) {
      if (rung.on_board) {
        exhaust(rung);
      } else {
        sweep(rung);
      }
      ++rung_number_;
    }
    return board_.candidate_count() < before;
  }

  // A classic search finds only one step, so it is repeated.
  void exhaust(const Rung& rung) {
    while (rung.find_first(board_, rung_number_, budget_, one_)) one_.apply_to(board_);
  }

  // Finds all the deductions before it makes any, so their order does not matter.
  void sweep(const Rung& rung) {
    const Board& board = board_.board();
    CellSet solved;
    std::array<uint8_t, kCells> digits;
    const auto note = [&](int cell, int digit) { solved.add(cell), digits[cell] = digit; };
    if (rung.technique == kNakedSingle) {
      for (int cell : board.naked_singles()) note(cell, lowest(board.candidates(cell)));
    } else if (rung.technique == kHiddenSingle) {
      for (int unit = 0; unit < kUnits; ++unit) {
        for (int digit : Members(board.hidden_singles(unit))) {
          note(board.only_place(unit, digit), digit);
        }
      }
    } else {
      all_.losers = {};
      rung.search_sums(board_, rung_number_, one_, [&] {
        for (int cell : one_.losers) all_.remove(board_, cell, one_.unwanted[cell]);
        if (one_.placement) note(one_.placement->cell, one_.placement->digit);
        return true;
      });
      all_.apply_to(board_);
    }
    for (int cell : solved) board_.place(cell, digits[cell]);
  }

  CagedBoard board_;
  Deduction one_, all_;
  Budget budget_{0};  // None of these techniques spends any.
  int rung_number_ = 0;
};

}  // namespace

Effort measure_effort(const Layout& layout, const Killer& killer) {
  Effort effort = SimulatedSolver(layout, killer).solve();
  for (const Cage& cage : killer.cages) {
    effort.sole_combinations += combinations(cage.cells.size(), cage.sum).size == 1;
    effort.has_large_cage |= cage.cells.size() >= 4;
  }
  return effort;
}

}  // namespace press::killer

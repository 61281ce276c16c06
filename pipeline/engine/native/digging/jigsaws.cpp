#include "jigsaws.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "by_ladder.h"
#include "lone_singles.h"
#include "regions.h"
#include "settling.h"

namespace press {
namespace {

// Some regions have no solution, and that takes very long to prove. Most others need no more.
constexpr int kMostDeadEnds = 20;

// Fills a cell with the fewest candidates, at random. The law of leftovers shows most dead ends
// long before the singles would.
class Filler {
 public:
  Filler(const Layout& layout, Random& random, char* grid)
      : layout_(layout), random_(random), grid_(grid) {}

  bool fill() { return extend(Board(layout_, std::string(layout_.cell_count, kBlank))); }

 private:
  bool extend(Board board) {
    while (dead_ends_left_ > 0 && propagate(board)) {
      if (board.is_solved()) return true;
      const int cell = scarcest_cell(board);
      const Mask digits = board.candidates(cell);
      const int digit = member_at(digits, random_.below(count(digits)));
      Board guess = board;
      guess.place(cell, digit);
      grid_[cell] = symbol_of(digit);
      if (extend(guess)) return true;
      board.remove(cell, digit);
    }
    --dead_ends_left_;
    return false;
  }

  static int scarcest_cell(const Board& board) {
    int scarcest = 0, fewest = kMaxSize + 1;
    for (int cell : board.open_cells()) {
      const int options = count(board.candidates(cell));
      if (options < fewest) std::tie(scarcest, fewest) = std::pair(cell, options);
      if (fewest == 2) break;
    }
    return scarcest;
  }

  bool propagate(Board& board) {
    for (bool changed = true; std::exchange(changed, false);) {
      if (!settle(board, [&](int cell, int digit) { grid_[cell] = symbol_of(digit); }))
        return false;
      for (const Overlap& overlap : layout_.overlaps) {
        const auto& [some, others] = overlap.leftovers;
        const Mask here = possible_in(board, some), there = possible_in(board, others);
        if (here == there) continue;
        for (int cell : some | others) {
          const Mask unmatched = possible_in(board, cell) & (here ^ there);
          if (unmatched && !board.open_cells().has(cell)) return false;
          for (int digit : Members(unmatched)) board.remove(cell, digit);
        }
        changed = true;
      }
    }
    return true;
  }

  Mask possible_in(const Board& board, int cell) const {
    return board.open_cells().has(cell) ? board.candidates(cell) : bit(digit_of(grid_[cell]));
  }

  Mask possible_in(const Board& board, const CellSet& cells) const {
    Mask digits = 0;
    for (int cell : cells) digits |= possible_in(board, cell);
    return digits;
  }

  const Layout& layout_;
  Random& random_;
  char* grid_;
  int dead_ends_left_ = kMostDeadEnds;
};

// Digs the plan's grid, and returns whether the puzzle is likely to be in range.
bool dig_into_range(const Layout& layout, DigPlan& plan, const SteeringLimits& limits) {
  if (limits.lowest > int(Singles::kAll))
    return dig_by_ladder(layout, plan, limits) >= limits.lowest;
  const LoneSingles singles(layout, plan);
  const CellSet blanks = singles.dig(plan, limits.hardest_singles());
  return limits.lowest <= int(Singles::kHidden) ||
         !singles.left_of(blanks, blanks, Singles::kHidden).empty();
}

}  // namespace

std::vector<Find> steer_jigsaws(const Layout& boxed, const Orbits& region_orbits,
                                const ClueLimits& clues, SteeringLimits limits, Draws draws) {
  if (boxed.structure != Structure::kJigsaw || boxed.size != 9) {
    throw std::invalid_argument("this digger is for 9x9 jigsaws");
  }
  const DigPlan blank = blank_plan(boxed, clues);
  blank_plan(boxed, {region_orbits, 0, 0});  // This refuses unsound orbits.
  const auto layout = std::make_unique<Layout>(boxed);
  std::vector<Find> finds;
  for (uint64_t draw = draws.first; draw < draws.first + draws.count; ++draw) {
    Random random(draws.stream, draw);
    const std::string regions = random_regions(region_orbits, random);
    if (regions.empty()) continue;
    layout->set_regions(regions);
    DigPlan plan = blank;
    if (!Filler(*layout, random, plan.solution.data()).fill()) continue;
    // Filling costs more than digging, so a grid that misses the range is dug again.
    for (int tries = 0; tries < limits.most_tries; ++tries) {
      begin_digging(*layout, clues, random, plan);
      if (!dig_into_range(*layout, plan, limits)) continue;
      finds.emplace_back(draw, plan.grid(*layout), regions);
      break;
    }
  }
  return finds;
}

}  // namespace press

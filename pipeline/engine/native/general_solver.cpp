// Each cell keeps its candidates and each unit its missing digits. The search places naked and
// hidden singles, then branches on the cell, or the digit of a unit, with the fewest options.
// Cells in units that have often been dead ends go first, so a hopeless corner is found out soon.
#include "general_solver.h"

#include <algorithm>
#include <tuple>

#include "random.h"

namespace press {
namespace {

constexpr int64_t kBranchBudget = 200'000, kFirstRestart = 200;

bool has_budget(const Layout& layout) {
  return layout.size > 9 || layout.structure == Structure::kJigsaw ||
         layout.structure == Structure::kSamurai || !layout.implied_units.empty();
}

struct Position {
  std::array<Mask, kMaxCells> candidates{};  // A filled cell has none.
  std::array<Mask, kMaxUnits> missing{};
  // These are the open cells that can still take each digit.
  std::array<CellSet, kMaxSize> cells_for{};
  CellSet open;
};

struct Choice {
  int cell, digit;
};

struct Choices {
  std::array<Choice, kMaxSize> items;
  int size = 0;
};

class Search {
 public:
  Search(const Layout& layout, char* solution)
      : layout_(layout.for_search()),
        solution_(solution),
        budget_(has_budget(layout) ? kBranchBudget : INT64_MAX / 2) {}

  int run(Grid puzzle) {
    if (has_clash(layout_, puzzle)) return 0;
    puzzle.copy(filled_.data(), puzzle.size());
    // Beyond plain boxes, an early guess may be wrong for reasons that take very long to show. So
    // the search starts again now and then, and tries digits in another order. Every second time it
    // also forgets the dead ends and guesses only at cells, which suits a grid with many solutions.
    int64_t allowed = layout_.has_plain_boxes() ? budget_ : kFirstRestart;
    for (; budget_ > 0; allowed += allowed / 4) {
      branches_left_ = std::min(allowed, budget_);
      budget_ -= branches_left_;
      Position start = starting_position(puzzle);
      explore(start);
      if (found_ == 2 || branches_left_ >= 0) return found_;
      if (++restarts_ % 2) dead_ends_ = {};
    }
    return kUncounted;
  }

 private:
  Position starting_position(Grid puzzle) const {
    Position position;
    position.missing.fill(layout_.all_digits);
    const CellSet clues = clues_in(puzzle);
    position.open = layout_.all_cells - clues;
    position.cells_for.fill(position.open);
    for (int cell : clues) {
      const int digit = digit_of(puzzle[cell]);
      position.cells_for[digit] = position.cells_for[digit] - layout_.peer_set[cell];
      for (Seat seat : layout_.seats[cell]) position.missing[seat.unit] &= ~bit(digit);
    }
    for (int cell : position.open) {
      Mask candidates = layout_.all_digits;
      for (Seat seat : layout_.seats[cell]) candidates &= position.missing[seat.unit];
      position.candidates[cell] = candidates;
    }
    return position;
  }

  void place(Position& position, int cell, int digit) {
    filled_[cell] = symbol_of(digit);
    for (int other : Members(position.candidates[cell])) position.cells_for[other].remove(cell);
    position.candidates[cell] = 0;
    position.open.remove(cell);
    for (Seat seat : layout_.seats[cell]) position.missing[seat.unit] &= ~bit(digit);
    const CellSet losers = position.cells_for[digit] & layout_.peer_set[cell];
    for (int peer : losers) position.candidates[peer] &= ~bit(digit);
    position.cells_for[digit] = position.cells_for[digit] - losers;
  }

  enum class Progress { kNone, kSome, kContradiction };

  Progress dead_end_in(int unit) {
    ++dead_ends_[unit];
    return Progress::kContradiction;
  }

  Progress place_naked_singles(Position& position) {
    Progress progress = Progress::kNone;
    for (int cell : CellSet(position.open)) {
      const Mask candidates = position.candidates[cell];
      if (without_lowest(candidates)) continue;
      if (!candidates) {
        for (Seat seat : layout_.seats[cell]) dead_end_in(seat.unit);
        return Progress::kContradiction;
      }
      place(position, cell, lowest(candidates));
      progress = Progress::kSome;
    }
    return progress;
  }

  Progress place_hidden_singles(Position& position) {
    Progress progress = Progress::kNone;
    for (int index = 0; index < layout_.unit_count; ++index) {
      if (!position.missing[index]) continue;
      const Unit& unit = layout_.units[index];
      Mask once = 0, twice = 0;
      for (int i = 0; i < layout_.size; ++i) {
        twice |= once & position.candidates[unit.cells[i]];
        once |= position.candidates[unit.cells[i]];
      }
      if (once != position.missing[index]) return dead_end_in(index);
      for (int digit : Members(once & ~twice)) {
        const CellSet home = position.cells_for[digit] & unit.cell_set;
        if (home.empty()) return dead_end_in(index);
        place(position, home.first(), digit);
        progress = Progress::kSome;
      }
    }
    return progress;
  }

  Mask digits_of(const Position& position, int cell) const {
    return position.open.has(cell) ? position.candidates[cell] : bit(digit_of(filled_[cell]));
  }

  // Both sides of a jigsaw's overlap hold the same digits. Few puzzles are worth this work.
  Progress match_leftovers(Position& position) {
    Progress progress = Progress::kNone;
    for (const Overlap& overlap : layout_.overlaps) {
      std::array<Mask, 2> digits{};
      for (int side : {0, 1}) {
        for (int cell : overlap.leftovers[side]) digits[side] |= digits_of(position, cell);
      }
      if (digits[0] == digits[1]) continue;
      for (int cell : overlap.leftovers[0] | overlap.leftovers[1]) {
        for (int digit : Members(digits_of(position, cell) & (digits[0] ^ digits[1]))) {
          if (!position.open.has(cell)) return dead_end_in(layout_.seats[cell].begin()->unit);
          position.candidates[cell] ^= bit(digit);
          position.cells_for[digit].remove(cell);
        }
      }
      progress = Progress::kSome;
    }
    return progress;
  }

  bool settle(Position& position) {
    Progress progress;
    do {
      progress = place_naked_singles(position);
      if (progress == Progress::kNone) progress = place_hidden_singles(position);
      if (progress == Progress::kNone && restarts_) progress = match_leftovers(position);
    } while (progress == Progress::kSome);
    return progress != Progress::kContradiction;
  }

  Choices fewest_choices(const Position& position) {
    Choices best;
    int urgent = 0, fewest = 1;
    int64_t most_weight = 0;
    for (int cell : position.open) {
      int64_t weight = 1;
      for (Seat seat : layout_.seats[cell]) weight += dead_ends_[seat.unit];
      const int options = count(position.candidates[cell]);
      if (weight * fewest * fewest > most_weight * options * options) {
        std::tie(urgent, fewest, most_weight) = std::tuple(cell, options, weight);
      }
    }
    for (int digit : Members(position.candidates[urgent]))
      best.items[best.size++] = {urgent, digit};
    if (restarts_) random_.shuffle(best.items.data(), best.size);
    if (fewest <= 3 || restarts_ % 2) return best;
    for (int unit = 0; unit < layout_.unit_count; ++unit) {
      for (int digit : Members(position.missing[unit])) {
        const CellSet homes = position.cells_for[digit] & layout_.units[unit].cell_set;
        if (homes.size() >= fewest) continue;
        best.size = 0;
        for (int cell : homes) best.items[best.size++] = {cell, digit};
        if ((fewest = best.size) == 2) return best;
      }
    }
    return best;
  }

  void explore(Position& position) {
    if (!settle(position)) return;
    if (position.open.empty()) {
      const auto end = filled_.begin() + layout_.cell_count;
      if (found_ == 0) std::copy(filled_.begin(), end, solution_);
      found_ = std::equal(filled_.begin(), end, solution_) ? 1 : 2;
      return;
    }
    const Choices choices = fewest_choices(position);
    for (int i = 0; i < choices.size && found_ < 2 && --branches_left_ >= 0; ++i) {
      Position branch = position;
      place(branch, choices.items[i].cell, choices.items[i].digit);
      explore(branch);
    }
  }

  const Layout& layout_;
  char* solution_;
  std::array<char, kMaxCells> filled_;
  int64_t budget_, branches_left_ = 0;
  int restarts_ = 0;
  std::array<int64_t, kMaxUnits> dead_ends_{};
  Random random_{0, 0};
  int found_ = 0;
};

}  // namespace

int count_solutions(const Layout& layout, Grid puzzle, char* solution) {
  return Search(layout, solution).run(puzzle);
}

}  // namespace press

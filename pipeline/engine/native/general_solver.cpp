// Each cell keeps its candidates and each unit its missing digits. The search places naked and
// hidden singles, then branches on the cell, or the digit of a unit, with the fewest options.
// Cells in units that have often been dead ends go first, so a hopeless corner is found out soon.
#include "general_solver.h"

#include <algorithm>
#include <tuple>

namespace press {
namespace {

constexpr int64_t kBranchBudget = 200'000;

bool has_budget(const Layout& layout) {
  return layout.size > 9 || layout.structure == Structure::kJigsaw ||
         layout.structure == Structure::kSamurai;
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
      : layout_(layout),
        solution_(solution),
        branches_left_(has_budget(layout) ? kBranchBudget : INT64_MAX) {}

  int run(Grid puzzle) {
    if (has_clash(layout_, puzzle)) return 0;
    puzzle.copy(filled_.data(), puzzle.size());
    Position start = starting_position(puzzle);
    explore(start);
    return found_ < 2 && branches_left_ < 0 ? kUncounted : found_;
  }

 private:
  Position starting_position(Grid puzzle) const {
    Position position;
    position.missing.fill(layout_.all_digits);
    for (int cell = 0; cell < layout_.cell_count; ++cell) {
      if (puzzle[cell] == kBlank) position.open.add(cell);
    }
    position.cells_for.fill(position.open);
    for (int cell = 0; cell < layout_.cell_count; ++cell) {
      if (puzzle[cell] == kBlank) continue;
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

  bool settle(Position& position) {
    Progress progress;
    do {
      progress = place_naked_singles(position);
      if (progress == Progress::kNone) progress = place_hidden_singles(position);
    } while (progress == Progress::kSome);
    return progress != Progress::kContradiction;
  }

  Choices fewest_choices(const Position& position) const {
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
    if (fewest <= 3) return best;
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
      if (++found_ == 1) std::copy_n(filled_.data(), layout_.cell_count, solution_);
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
  int64_t branches_left_;
  std::array<int64_t, kMaxUnits> dead_ends_{};
  int found_ = 0;
};

}  // namespace

int count_solutions(const Layout& layout, Grid puzzle, char* solution) {
  return Search(layout, solution).run(puzzle);
}

}  // namespace press

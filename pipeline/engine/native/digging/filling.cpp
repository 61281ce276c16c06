#include "filling.h"

#include <ranges>

namespace press {
namespace {

// Fills some cells in turn with random digits that fit each other, backing up at a dead end.
template <class Cells>
void fill_in_order(const Layout& layout, const Cells& cells, Random& random, char* grid) {
  std::array<Mask, kMaxUnits> used{};
  std::array<Mask, kMaxCells> untried;
  const auto toggle = [&](int cell) {
    for (Seat seat : layout.seats[cell]) used[seat.unit] ^= bit(digit_of(grid[cell]));
  };
  for (int at = 0; at < std::ssize(cells); ++at) {
    untried[at] = layout.all_digits;
    for (Seat seat : layout.seats[cells[at]]) untried[at] &= ~used[seat.unit];
    while (!untried[at]) toggle(cells[--at]);
    const int digit = member_at(untried[at], random.below(count(untried[at])));
    grid[cells[at]] = symbol_of(digit);
    untried[at] &= ~bit(digit);
    toggle(cells[at]);
  }
}

// A corner shares only one box with the centre, so any grid will do once its digits are renamed.
void fill_samurai(const Layout& layout, Random& random, char* figure) {
  CellSet filled;
  for (int grid = 0; grid < layout.grid_count; ++grid) {
    std::vector<int> cells;
    for (int row = 0; row < layout.size; ++row) {
      for (int cell : layout.units[layout.first_row(grid) + row].cell_set) cells.push_back(cell);
    }
    std::array<char, kMaxCells> alone;
    fill_in_order(layout, cells, random, alone.data());
    std::array<char, kMaxSize> renamed{};
    for (int cell : cells) {
      if (filled.has(cell)) renamed[digit_of(alone[cell])] = figure[cell];
    }
    for (int cell : cells) {
      figure[cell] = grid ? renamed[digit_of(alone[cell])] : alone[cell];
      filled.add(cell);
    }
  }
}

// Always fills a cell with the fewest digits left. A large grid, or one with further units, has
// dead ends that lie far behind the cell where they show, so it is quicker to give up soon and
// start anew.
class ScarcestFirst {
 public:
  ScarcestFirst(const Layout& layout, Random& random, char* grid)
      : layout_(layout), random_(random), grid_(grid) {}

  bool fill() {
    Candidates candidates;
    for (int cell = 0; cell < layout_.cell_count; ++cell) candidates.open.add(cell);
    candidates.cells_for.fill(candidates.open);
    dead_ends_left_ = layout_.size;
    return extend(candidates);
  }

 private:
  struct Candidates {
    CellSet open;
    std::array<CellSet, kMaxSize> cells_for;
  };

  // Counts every cell's digits at once, in binary, and keeps the least from the top bit down.
  int scarcest_cell(const Candidates& candidates) const {
    std::array<CellSet, 5> counts{};
    for (int digit = 0; digit < layout_.size; ++digit) {
      CellSet carry = candidates.cells_for[digit];
      for (CellSet& place : counts) {
        const CellSet both = place & carry;
        place = (place | carry) - both;
        carry = both;
      }
    }
    CellSet cells = candidates.open;
    for (int place = 4; place >= 0; --place) {
      if (const CellSet fewer = cells - counts[place]; !fewer.empty()) cells = fewer;
    }
    return cells.first();
  }

  bool extend(Candidates& candidates) {
    if (candidates.open.empty()) return true;
    const int cell = scarcest_cell(candidates);
    Mask untried = 0;
    for (int digit = 0; digit < layout_.size; ++digit) {
      untried |= candidates.cells_for[digit].has(cell) << digit;
    }
    dead_ends_left_ -= !untried;
    candidates.open.remove(cell);
    while (untried && dead_ends_left_ > 0) {
      const int digit = member_at(untried, random_.below(count(untried)));
      untried &= ~bit(digit);
      const CellSet before = candidates.cells_for[digit];
      candidates.cells_for[digit] = before - layout_.peer_set[cell];
      grid_[cell] = symbol_of(digit);
      if (extend(candidates)) return true;
      candidates.cells_for[digit] = before;
    }
    candidates.open.add(cell);
    return false;
  }

  const Layout& layout_;
  Random& random_;
  char* grid_;
  int dead_ends_left_ = 0;
};

}  // namespace

void fill_randomly(const Layout& layout, Random& random, char* grid) {
  if (layout.structure == Structure::kSamurai) return fill_samurai(layout, random, grid);
  if (layout.size <= 9 && layout.structure != Structure::kOther) {
    return fill_in_order(layout, std::views::iota(0, layout.cell_count), random, grid);
  }
  while (!ScarcestFirst(layout.for_search(), random, grid).fill()) {
  }
}

}  // namespace press

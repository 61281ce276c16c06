// Holds the state of one puzzle while it is dug out of a solution grid.
#pragma once

#include "../grid.h"

namespace press {

// Cells that are removed together, so that the puzzle keeps its symmetry.
// It is aligned so that a shuffle moves it as one word.
struct alignas(8) Orbit {
  uint8_t size;
  std::array<CellNumber, 4> cells;

  const CellNumber* begin() const { return cells.data(); }
  const CellNumber* end() const { return cells.data() + size; }

  CellSet cell_set() const {
    CellSet set;
    for (int cell : *this) set.add(cell);
    return set;
  }
};

// Sets of cells in which other solutions have differed from the one being dug. A puzzle with no
// clue in one of those sets is known to be ambiguous without a search. Only the latest are kept.
class Unavoidables {
 public:
  using Cells = std::array<uint32_t, 3>;  // Each band is one word.

  Unavoidables() {
    for (auto& band : sets_) band.fill(~0u);
  }

  void add(const Cells& cells) {
    for (int band = 0; band < 3; ++band) sets_[band][added_ % kKept] = cells[band];
    ++added_;
  }

  bool any_outside(const Cells& clues) const {
    uint32_t missed = 0;
    for (int i = 0; i < kKept; ++i) {
      missed |= !((sets_[0][i] & clues[0]) | (sets_[1][i] & clues[1]) | (sets_[2][i] & clues[2]));
    }
    return missed;
  }

 private:
  static constexpr int kKept = 64;
  std::array<std::array<uint32_t, kKept>, 3> sets_;
  unsigned added_ = 0;
};

// A puzzle being dug, with all its random choices made. The digging itself is deterministic.
struct DigPlan {
  std::array<char, kMaxCells> solution;
  std::array<char, kMaxCells> puzzle;
  std::array<Orbit, kMaxCells> orbits;  // They are tried in this order.
  int orbit_count = 0;                  // Only this many are tried, and they must all be clues.
  int clue_count, fewest_clues;
  Unavoidables unavoidables;

  Grid grid(const Layout& layout) const { return Grid(puzzle.data(), layout.cell_count); }
  bool can_spare(const Orbit& orbit) const { return clue_count - orbit.size >= fewest_clues; }
  bool holds(const Orbit& orbit) const { return puzzle[orbit.cells[0]] != kBlank; }

  // Returns, for each digit, the cells that hold it in the solution.
  std::array<CellSet, kMaxSize> homes(const Layout& layout) const {
    std::array<CellSet, kMaxSize> cells{};
    for (int cell = 0; cell < layout.cell_count; ++cell) cells[digit_of(solution[cell])].add(cell);
    return cells;
  }

  std::array<char, kMaxCells> solution_without(const CellSet& cells) const {
    std::array<char, kMaxCells> grid = solution;
    for (int cell : cells) grid[cell] = kBlank;
    return grid;
  }

  void remove(const Orbit& orbit) {
    for (int cell : orbit) puzzle[cell] = kBlank;
    clue_count -= orbit.size;
  }

  void put_back(const Orbit& orbit) {
    for (int cell : orbit) puzzle[cell] = solution[cell];
    clue_count += orbit.size;
  }
};

}  // namespace press

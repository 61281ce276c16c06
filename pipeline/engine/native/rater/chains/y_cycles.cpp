#include "y_cycles.h"

#include "../step.h"

namespace press {
namespace {

constexpr int kMostCells = 32;  // The two candidates of so many cells fit in a word.

// Each cell of a Y-cycle shares one digit with a peer on it, and its other digit with another.
CellSet linked_both_ways(const Board& board) {
  CellSet cells = board.cells_with_up_to(2), before;
  while (cells != before) {
    before = cells;
    for (int cell : before) {
      const CellSet peers = cells & board.layout().peer_set[cell];
      const Mask pair = board.candidates(cell);
      const CellSet low = peers & board.cells_for(lowest(pair));
      const CellSet high = peers & board.cells_for(lowest(without_lowest(pair)));
      const bool is_loose = low.empty() | high.empty() | !(low | high).has_several();
      cells = cells - (is_loose ? board.layout().alone[cell] : CellSet());
    }
  }
  return cells;
}

}  // namespace

// The candidates of a cell have neighbouring numbers, so `node ^ 1` is the other one. A cycle
// removes what sees two of its candidates for one digit, of which exactly one is true.
CellSet y_cycle_cells(const Board& board) {
  const Layout& layout = board.layout();
  const CellSet cells = linked_both_ways(board);
  if (cells.size() > kMostCells) return cells;
  std::array<Candidate, 2 * kMostCells> nodes;
  std::array<uint64_t, kMaxSize> of_digit{};
  int size = 0;
  for (int cell : cells) {
    for (int digit : Members(board.candidates(cell))) {
      of_digit[digit] |= uint64_t{1} << size;
      nodes[size++] = {cell, digit};
    }
  }
  std::array<uint64_t, 2 * kMostCells> turns_on{};
  for (int node = 0; node < size; ++node) {
    for (int other : Members(of_digit[nodes[node].digit])) {
      turns_on[node] |= uint64_t{layout.peer_set[nodes[node].cell].has(nodes[other].cell)}
                        << (other ^ 1);
    }
  }
  for (int via = 0; via < size; ++via) {
    const uint64_t onward = turns_on[via];
    for (int node = 0; node < size; ++node) turns_on[node] |= onward & -(turns_on[node] >> via & 1);
  }
  for (int on = 0; on < size; ++on) {
    const auto [cell, digit] = nodes[on];
    const CellSet targets = board.cells_for(digit) & layout.peer_set[cell];
    for (int off : Members(of_digit[digit])) {
      const bool are_opposites = turns_on[on] >> (off ^ 1) & turns_on[off ^ 1] >> on & 1;
      if (are_opposites && !(targets & layout.peer_set[nodes[off].cell]).empty()) return cells;
    }
  }
  return {};
}

}  // namespace press

// One deduction: what it changes, and the pattern that justifies it.
#pragma once

#include <optional>
#include <vector>

#include "board.h"

namespace press {

// Matches the order of Technique in steps.py.
enum class Technique {
  kFullHouse,
  kHiddenSingle,
  kDirectPointing,
  kDirectClaiming,
  kDirectHiddenPair,
  kNakedSingle,
  kDirectHiddenTriple,
  kPointing,
  kClaiming,
  kNakedPair,
  kXWing,
  kHiddenPair,
  kNakedTriple,
  kSwordfish,
  kHiddenTriple,
  kXYWing,
  kXYZWing,
};

struct Candidate {
  int cell, digit;
};

// What `cells`, `digits` and `units` stand for in each technique is set out in steps.py.
struct Step {
  Technique technique;
  int value;  // in tenths, on the Sudoku Explainer scale
  std::optional<Candidate> placement = {};
  std::vector<Candidate> removals = {};
  std::vector<int> cells = {};
  Mask digits = 0;
  std::vector<int> units = {};

  // Adds to the removals those of the digits that the cells still hold.
  void remove(const Board& board, const CellSet& from, Mask unwanted) {
    for (int cell : from) {
      for (int digit : Members(board.candidates(cell) & unwanted))
        removals.push_back({cell, digit});
    }
  }

  void apply_to(Board& board) const {
    for (auto [cell, digit] : removals) board.remove(cell, digit);
    if (placement) board.place(placement->cell, placement->digit);
  }
};

using Finding = std::optional<Step>;

inline std::vector<int> listed(const CellSet& cells) {
  std::vector<int> list;
  for (int cell : cells) list.push_back(cell);
  return list;
}

}  // namespace press

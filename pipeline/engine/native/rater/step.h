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
  kUniqueRectangle,
  kUniqueLoop,
  kNakedQuad,
  kJellyfish,
  kHiddenQuad,
  kBug,
  kAlignedPair,
  kXCycle,
  kYCycle,
  kXChain,
  kMixedCycle,
  kForcingChain,
  kAlignedTriple,
  kNishio,
  kCellChains,
  kRegionChains,
  kDynamicChains,
  kDynamicChainsPlus,
  kNestedChains,
};

struct Candidate {
  int cell, digit;
};

// One inference in a chain: a candidate is true (on) or false (off).
struct Link {
  Candidate candidate;
  bool on;
  std::vector<int> causes = {};           // earlier links of the chain; none for its assumption
  std::optional<int> unit = {};           // where it follows, unless within the cell
  std::optional<Technique> pattern = {};  // what it follows by, unless by the rules alone
};
using Chain = std::vector<Link>;

// What the fields from `cells` on stand for in each technique is set out in steps.py.
struct Step {
  Technique technique;
  int value;  // in tenths, on the Sudoku Explainer scale
  std::optional<Candidate> placement = {};
  std::vector<Candidate> removals = {};
  std::vector<int> cells = {};
  Mask digits = 0;
  std::vector<int> units = {};
  int variant = 0;
  std::vector<int> helpers = {};
  std::vector<Chain> chains = {};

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

// Tests many puzzles at once for whether singles finish them. Each puzzle has a lane, which is one
// bit of every word.
#pragma once

#include "../grid.h"
#include "../vectors.h"

namespace press {

// The hardest singles that may be placed. Each value is their rating in tenths.
enum class Singles { kInBoxes = 12, kHidden = 15, kAll = 23 };

class SinglesBatch {
 public:
  static constexpr int kLanes = 8 * kVectorBytes;
  using Lanes = BitSet<kLanes>;

  // Every cell of every lane starts blank.
  explicit SinglesBatch(const Layout& layout) : layout_(layout) {
    for (int lane = 0; lane < kLanes; ++lane) marks_[lane][lane / 64] = uint64_t{1} << (lane % 64);
  }

  // Turns a blank into a clue, or back. A lane's clues must have a solution.
  void toggle(int lane, int cell, int digit) {
    const Word mark = marks_[lane];
    clues_.filled[cell] ^= mark;
    for (Seat seat : layout_.seats[cell]) clues_.holds[digit][seat.unit] ^= mark;
  }

  // Puts a puzzle into a lane, which must be blank.
  void load(int lane, Grid puzzle) {
    for (int cell : clues_in(puzzle)) toggle(lane, cell, digit_of(puzzle[cell]));
  }

  Lanes finished_by(Singles singles) const;
  // Returns, for each cell, the lanes in which the singles leave it blank.
  std::array<Lanes, kMaxCells> left_by(Singles singles) const;

 private:
  using Word = uint64_t __attribute__((vector_size(kLanes / 8)));
  using ByCell = std::array<Word, kMaxCells>;
  using ByUnit = std::array<Word, kMaxUnits>;

  struct Position {
    ByCell filled{};
    std::array<ByUnit, kMaxSize> holds{};  // It is indexed by digit.
  };

  Position settled(Singles singles) const;
  bool sweep(Position& position, Singles singles, ByCell& naked) const;

  const Layout& layout_;
  Position clues_;
  std::array<Word, kLanes> marks_{};  // Each word has only its own lane's bit set.
};

}  // namespace press

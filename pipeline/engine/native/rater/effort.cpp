// A simulated solver places singles in a random order, and takes the rater's next step whenever it
// runs out of them. The random streams are fixed and the sums are integers, so the result is the
// same on every machine.
#include "effort.h"

#include "../random.h"

namespace press {
namespace {

constexpr int kSolves = 4;
constexpr int kScale = 1 << 12;

// The singles on a board, easiest first: hidden in a box, hidden in a line, then naked. A cell
// counts once for each way to find it.
class AvailableSingles {
 public:
  explicit AvailableSingles(const Board& board) : board_(board), naked_(board.naked_singles()) {
    in_boxes_ = board.hidden_singles().count_in_first(board.layout().box_count);
    in_lines_ = board.hidden_singles().count_in_first(board.layout().unit_count) - in_boxes_;
    in_cells_ = naked_.size();
  }

  int all() const { return in_boxes_ + in_lines_ + in_cells_; }
  int easiest() const { return in_boxes_ ? in_boxes_ : in_lines_ ? in_lines_ : in_cells_; }

  // A hidden single in a line is half as easy to see as one in a box. A naked single is a quarter
  // as easy.
  int search_cost(int open_cells) const {
    return 4 * kScale * open_cells / (4 + 4 * in_boxes_ + 2 * in_lines_ + in_cells_);
  }

  Candidate operator[](int index) const {
    if (index >= in_boxes_ + in_lines_) {
      const int cell = naked_.at(index - in_boxes_ - in_lines_);
      return {cell, lowest(board_.candidates(cell))};
    }
    const auto [unit, digit] = board_.hidden_singles().at(index, board_.layout().unit_count);
    return {board_.only_place(unit, digit), digit};
  }

 private:
  const Board& board_;
  CellSet naked_;
  int in_boxes_ = 0, in_lines_ = 0, in_cells_ = 0;
};

// Applies the part of a step that the simulated solver has not already done, and returns whether
// that changed the board.
bool apply_remainder(const Step& step, Board& board) {
  bool changed = false;
  for (auto [cell, digit] : step.removals) {
    if (!has(board.candidates(cell), digit)) continue;
    board.remove(cell, digit);
    changed = true;
  }
  if (step.placement && board.candidates(step.placement->cell)) {
    board.place(step.placement->cell, step.placement->digit);
    changed = true;
  }
  return changed;
}

}  // namespace

Effort measure_effort(const Board& start, const std::vector<Step>& advanced) {
  int64_t scarcity = 0, stalls = 0;
  for (int solve = 0; solve < kSolves; ++solve) {
    // Every second solve is methodical: it always takes a single of the easiest kind available.
    const bool methodical = solve % 2;
    Random random(0, solve);
    Board board = start;
    int open_cells = board.open_cells().size();
    for (auto next = advanced.begin(); open_cells > 0;) {
      const AvailableSingles singles(board);
      if (singles.all()) {
        scarcity += singles.search_cost(open_cells--);
        const Candidate single =
            singles[random.below(methodical ? singles.easiest() : singles.all())];
        board.place(single.cell, single.digit);
      } else if (next != advanced.end()) {
        stalls += apply_remainder(*next++, board);
        open_cells = board.open_cells().size();
      } else {
        break;
      }
    }
  }
  return {1.0 * scarcity / (kSolves * kScale), 1.0 * stalls / kSolves};
}

}  // namespace press

// A simulated solver places singles in a random order, and at a stall takes the rater's next step.
// The random streams are fixed and the sums are integers, so the result is the same everywhere.
#include "effort.h"

#include "../random.h"

namespace press {
namespace {

constexpr int kSolves = 4;
constexpr int kScale = 1 << 12;

// The singles on offer, easiest sort first. A cell counts once for each way to find it.
class Offer {
 public:
  explicit Offer(const Board& board) : board_(board), naked_(board.naked_singles()) {
    in_boxes_ = board.lone_digits().count_in_first(board.layout().size);
    in_lines_ = board.lone_digits().count_in_first(board.layout().unit_count) - in_boxes_;
    in_cells_ = naked_.size();
  }

  int all() const { return in_boxes_ + in_lines_ + in_cells_; }
  int easiest() const { return in_boxes_ ? in_boxes_ : in_lines_ ? in_lines_ : in_cells_; }

  // A single in a line is half as easy to see as one in a box, and a naked one half again.
  int search_cost(int open_cells) const {
    return 4 * kScale * open_cells / (4 + 4 * in_boxes_ + 2 * in_lines_ + in_cells_);
  }

  Candidate operator[](int index) const {
    if (index >= in_boxes_ + in_lines_) {
      const int cell = naked_.at(index - in_boxes_ - in_lines_);
      return {cell, lowest(board_.candidates(cell))};
    }
    const auto [unit, digit] = board_.lone_digits().at(index, board_.layout().unit_count);
    return {board_.only_place(unit, digit), digit};
  }

 private:
  const Board& board_;
  CellSet naked_;
  int in_boxes_ = 0, in_lines_ = 0, in_cells_ = 0;
};

// The solver may be ahead of the rater. True if any of the step was still to do.
bool apply_what_is_left(const Step& step, Board& board) {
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
    const bool methodical = solve % 2;  // always takes one of the easiest sort
    Random random(0, solve);
    Board board = start;
    int open_cells = board.open_cells().size();
    for (auto next = advanced.begin(); open_cells > 0;) {
      const Offer offer(board);
      if (offer.all()) {
        scarcity += offer.search_cost(open_cells--);
        const Candidate single = offer[random.below(methodical ? offer.easiest() : offer.all())];
        board.place(single.cell, single.digit);
      } else if (next != advanced.end()) {
        stalls += apply_what_is_left(*next++, board);
        open_cells = board.open_cells().size();
      } else {
        break;
      }
    }
  }
  return {1.0 * scarcity / (kSolves * kScale), 1.0 * stalls / kSolves};
}

}  // namespace press

// Unique rectangles and loops. If a ring of cells held only a and b, with two of them in each unit
// that it touches, the two digits could be swapped. A proper puzzle has one solution, so some cell
// of the ring takes one of its extra digits.
#include "locked_sets.h"
#include "techniques.h"

namespace press {
namespace {

class LoopSearch {
 public:
  explicit LoopSearch(const Board& board) : board_(board), layout_(board.layout()) {}

  Finding cheapest() {
    for (int start : board_.cells_with_up_to(2)) {
      pair_ = board_.candidates(start);
      holders_ = board_.cells_for(lowest(pair_)) & board_.cells_for(lowest(without_lowest(pair_)));
      if (holders_.size() < 4) continue;
      viable_ = holders_;
      while (viable_.has(start) && drop_loners()) {
      }
      extend(start, std::nullopt, 2, 0);
    }
    return best_;
  }

 private:
  // A ring's cell has a partner in each of its units. True if any cell without was dropped.
  bool drop_loners() {
    const CellSet before = viable_;
    for (int unit = 0; unit < layout_.unit_count; ++unit) {
      const CellSet inside = viable_ & layout_.units[unit].cell_set;
      viable_ = viable_ - (inside.has_several() ? CellSet() : inside);
    }
    return viable_ != before;
  }

  // Two cells may have any extras; more may only if the ring has one extra digit in all. As in
  // Sudoku Explainer, `extras` also keeps those of cells tried earlier at the same step.
  void extend(int cell, std::optional<UnitKind> came_by, int spare_cells, Mask extras) {
    if (!viable_.has(cell)) return;
    std::array<bool, kMaxUnits>& taken = colour_taken_[ring_.size() % 2];
    for (Seat seat : layout_.seats[cell]) {
      if (taken[seat.unit]) return;
    }
    for (Seat seat : layout_.seats[cell]) taken[seat.unit] = true;
    ring_.push_back(cell);
    in_ring_.add(cell);
    for (Seat seat : layout_.seats[cell]) {
      const Unit& unit = layout_.units[seat.unit];
      if (unit.kind == came_by) continue;
      for (int next : holders_& unit.cell_set) {
        if (next == ring_.front() && ring_.size() >= 4 && colour_taken_[0] == colour_taken_[1]) {
          examine_ring();
        } else if (!in_ring_.has(next)) {
          const Mask own = board_.candidates(next) & ~pair_;
          extras |= own;
          if (!own || is_single(extras) || spare_cells > 0) {
            extend(next, unit.kind, spare_cells - (own != 0), extras);
          }
        }
      }
    }
    in_ring_.remove(cell);
    ring_.pop_back();
    for (Seat seat : layout_.seats[cell]) taken[seat.unit] = false;
  }

  void examine_ring() {
    roof_ = {};
    extras_ = 0;
    for (int cell : ring_) {
      if (board_.candidates(cell) != pair_) roof_.add(cell);
      extras_ |= board_.candidates(cell) & ~pair_;
    }
    if (roof_.size() == 1) return offer(step_of(1), roof_, pair_);
    if (is_single(extras_)) offer(step_of(2), layout_.common_peers(roof_), extras_);
    if (roof_.size() != 2) return;
    std::vector<int> shared;
    for (Seat seat : layout_.seats[roof_.first()]) {
      if ((roof_ - layout_.units[seat.unit].cell_set).empty()) shared.push_back(seat.unit);
    }
    for (int size = count(extras_); size > 1 && 2 * size <= layout_.size; ++size) {
      for (int unit : shared) {
        if (2 * size <= count(board_.open_positions(unit))) try_naked_sets(unit, size);
        if (2 * size < count(board_.open_positions(unit))) try_hidden_sets(unit, size);
      }
    }
    try_locked_digit(shared);
  }

  // Type 3: the roof acts as one cell that holds the extras.
  void try_naked_sets(int index, int size) {
    const Unit& unit = layout_.units[index];
    const Options options = digits_by_position(board_, index);
    const Mask rest = board_.open_positions(index) & ~unit.positions_of(roof_);
    Mask in_both = extras_;
    for (int cell : roof_) in_both &= board_.candidates(cell);
    any_subset(rest, size - 1, [&](Mask others) {
      const Mask digits = union_of(options, others) | in_both;
      if (count(digits) == size && !(extras_ & ~digits)) {
        offer(step_of(3, size - 1, index, others), unit.cells_at(rest & ~others), digits);
      }
      return false;
    });
  }

  // Type 3: the roof acts as one place for the pair.
  void try_hidden_sets(int index, int size) {
    const Unit& unit = layout_.units[index];
    const Options options = board_.places(index);
    const Mask missing = union_of(digits_by_position(board_, index), layout_.all_digits);
    const Mask roof = unit.positions_of(roof_);
    any_subset(missing & ~pair_ & ~extras_, size - 2, [&](Mask digits) {
      const Mask others = union_of(options, digits | pair_) & ~roof;
      if (count(others) == size - 1) {
        offer(step_of(3, size - 2, index, others), unit.cells_at(others), ~(digits | pair_));
      }
      return false;
    });
  }

  // Type 4: one of the pair must go in the roof, so the other cannot.
  void try_locked_digit(const std::vector<int>& shared) {
    for (int digit : Members(pair_)) {
      for (int unit : shared) {
        if (!is_pair(board_.places(unit, digit))) continue;
        return offer(step_of(4, 0, unit), roof_, pair_ & ~bit(digit));
      }
    }
  }

  Step step_of(int variant, int surcharge = 0, int unit = -1, Mask helpers = 0) const {
    const int length = static_cast<int>(ring_.size());
    Step step{.technique = length == 4 ? Technique::kUniqueRectangle : Technique::kUniqueLoop,
              .value = (length >= 10 ? 50 : 43 + length / 2) + surcharge,
              .digits = pair_,
              .variant = variant};
    if (unit >= 0) {
      step.units = {unit};
      step.helpers = listed(layout_.units[unit].cells_at(helpers));
    }
    return step;
  }

  void offer(Step step, const CellSet& cells, Mask unwanted) {
    if (best_ && std::pair(step.value, step.variant) >= std::pair(best_->value, best_->variant)) {
      return;
    }
    step.remove(board_, cells, unwanted);
    if (step.removals.empty()) return;
    step.cells = ring_;
    best_ = std::move(step);
  }

  const Board& board_;
  const Layout& layout_;
  Finding best_;

  Mask pair_ = 0;
  CellSet holders_;  // cells with both digits of the pair
  CellSet viable_;   // those that could be in a ring
  std::vector<int> ring_;
  CellSet in_ring_;
  std::array<std::array<bool, kMaxUnits>, 2> colour_taken_{};  // by the ring's even and odd cells

  CellSet roof_;  // the ring's cells that have extra digits
  Mask extras_ = 0;
};

}  // namespace

Finding find_unique_loop(const Board& board) { return LoopSearch(board).cheapest(); }

}  // namespace press

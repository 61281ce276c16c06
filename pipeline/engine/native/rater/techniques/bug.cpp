// The bivalue universal grave. With two candidates in every open cell, and each digit twice or not
// at all in every unit, a grid has no solution or two. So one of the extra candidates that keep the
// board from that state is true.
#include "locked_sets.h"
#include "techniques.h"

namespace press {
namespace {

struct Extras {
  std::array<Mask, kMaxCells> in_cell{};
  CellSet cells;
  Mask digits = 0;
};

bool is_grave_without(const Board& board, const Extras& extras) {
  for (int cell : board.open_cells()) {
    if (!is_pair(board.candidates(cell) & ~extras.in_cell[cell])) return false;
  }
  Board rest = board;
  for (int cell : extras.cells) {
    for (int digit : Members(extras.in_cell[cell])) rest.remove(cell, digit);
  }
  for (int unit = 0; unit < board.layout().unit_count; ++unit) {
    for (int digit = 0; digit < board.layout().size; ++digit) {
      if (rest.places(unit, digit) && !is_pair(rest.places(unit, digit))) return false;
    }
  }
  return true;
}

// A candidate is an extra if its digit has too many places in a unit, and it is the only one of
// them in a crowded cell.
std::optional<Extras> find_extras(const Board& board) {
  const Layout& layout = board.layout();
  const CellSet crowded = board.open_cells() - board.cells_with_up_to(2);
  Extras extras;
  for (int unit = 0; unit < layout.unit_count; ++unit) {
    for (int digit = 0; digit < layout.size; ++digit) {
      if (count(board.places(unit, digit)) <= 2) continue;
      const CellSet suspects = crowded & board.cells_for(digit) & layout.units[unit].cell_set;
      if (suspects.empty()) return {};
      if (suspects.size() > 1) continue;
      extras.in_cell[suspects.first()] |= bit(digit);
      extras.cells = extras.cells | suspects;
      extras.digits |= bit(digit);
    }
  }
  if (extras.cells.empty() || !is_grave_without(board, extras)) return {};
  return extras;
}

Step bug_step(const Extras& extras, int variant, int value) {
  return Step{.technique = Technique::kBug,
              .value = value,
              .cells = listed(extras.cells),
              .digits = extras.digits,
              .variant = variant};
}

Finding with_removals(const Board& board, Step step, const CellSet& cells, Mask unwanted) {
  step.remove(board, cells, unwanted);
  return step.removals.empty() ? Finding() : step;
}

// Type 4: two cells are the only places in their unit for a digit, which one takes while the other
// takes its extra.
Finding locked_digit(const Board& board, const Extras& extras, int unit) {
  Mask common = board.layout().all_digits & ~extras.digits;
  for (int cell : extras.cells) common &= board.candidates(cell);
  if (extras.cells.size() != 2 || !is_single(common)) return {};
  Step step = bug_step(extras, 4, 57);
  step.units = {unit};
  for (int cell : extras.cells) {
    const Mask unwanted = board.candidates(cell) & ~common & ~extras.in_cell[cell];
    for (int digit : Members(unwanted)) step.removals.push_back({cell, digit});
  }
  return step;
}

// Type 3: the extras act as one cell of a naked set.
Finding naked_set(const Board& board, const Extras& extras, int index) {
  const Unit& unit = board.layout().units[index];
  const Options options = digits_by_position(board, index);
  const Mask rest = board.open_positions(index) & ~unit.positions_of(extras.cells);
  Finding found;
  for (int size = 2; size <= 6 && !found; ++size) {
    any_subset(rest, size - 1, [&](Mask others) {
      const Mask digits = union_of(options, others);
      if (count(digits) != size || extras.digits & ~digits) return false;
      Step step = bug_step(extras, 3, 56 + size);
      step.units = {index};
      step.helpers = listed(unit.cells_at(others));
      found = with_removals(board, step, unit.cells_at(rest & ~others), digits);
      return found.has_value();
    });
  }
  return found;
}

Finding in_a_shared_unit(const Board& board, const Extras& extras,
                         Finding (*find)(const Board&, const Extras&, int)) {
  for (Seat seat : board.layout().seats[extras.cells.first()]) {
    if (!(extras.cells - board.layout().units[seat.unit].cell_set).empty()) continue;
    if (Finding step = find(board, extras, seat.unit)) return step;
  }
  return {};
}

}  // namespace

Finding find_bug(const Board& board) {
  const std::optional<Extras> extras = find_extras(board);
  if (!extras) return {};
  if (extras->cells.size() == 1) {
    return with_removals(board, bug_step(*extras, 1, 56), extras->cells, ~extras->digits);
  }
  if (is_single(extras->digits)) {
    const CellSet peers = board.layout().common_peers(extras->cells);
    const Finding step = with_removals(board, bug_step(*extras, 2, 57), peers, extras->digits);
    return step ? step : in_a_shared_unit(board, *extras, locked_digit);
  }
  const Finding step = in_a_shared_unit(board, *extras, locked_digit);
  return step ? step : in_a_shared_unit(board, *extras, naked_set);
}

}  // namespace press

// Unique rectangles and loops: the deductions from deadly loops of four cells and of more.
//
// Of all the steps on the board, the one with the lowest value is taken. Ties go to the lowest type
// number, and then to the loop whose ring comes first.
#include <tuple>

#include "deadly_loops.h"
#include "techniques.h"

namespace press {
namespace {

DeadlyPattern pattern_of(const DeadlyLoop& loop) {
  const int size = loop.cells.size();
  if (size == 4) return {Technique::kUniqueRectangle, 45, loop.extras};
  return {Technique::kUniqueLoop, size == 6 ? 46 : size == 8 ? 47 : 50, loop.extras};
}

// Type 3 with a hidden set. At most one of the two cells with extras takes a digit of the pair, so
// they act as a single place. If the pair and `size - 2` other digits fit only there and in
// `size - 1` helpers, the helpers can take nothing else. Each other digit adds 0.1 to the value.
Finding find_hidden_set_with_pair(const Board& board, const DeadlyLoop& loop, int unit, int size) {
  const Unit& where = board.layout().units[unit];
  const Options& places = board.places(unit);
  const Mask pair_places = union_of(places, loop.pair) & ~where.positions_of(loop.extras.cells);
  const Mask outside_pair = board.layout().all_digits & ~loop.pair;
  Mask eligible = 0;
  for (int digit : Members(outside_pair & ~loop.extras.digits)) {
    if (places[digit] && count(places[digit] | pair_places) < size) eligible |= bit(digit);
  }
  Finding found;
  any_subset(eligible, size - 2, [&](Mask others) {
    const Mask helpers = pair_places | union_of(places, others), unwanted = outside_pair & ~others;
    if (count(helpers) != size - 1 || !(union_of(places, unwanted) & helpers)) return false;
    found = pattern_of(loop).step(3);
    found->value += size - 2;
    found->units = {unit};
    found->helpers = listed(where.cells_at(helpers));
    found->remove(board, where.cells_at(helpers), unwanted);
    return true;
  });
  return found;
}

// Type 3. A hidden set is worth 0.1 less than a naked set of its size, and as much as a naked set
// one smaller, which wins the tie. As in sets.cpp, a set may fill no more than half of the open
// cells of its unit. The scale also counts no set that is smaller than the number of extra digits.
Finding find_loop_set(const Board& board, const DeadlyLoop& loop) {
  const Layout& layout = board.layout();
  const auto& [cells, digits] = loop.extras;
  if (is_single(digits)) return {};
  const Mask in_one_cell_only = board.candidates(cells.at(0)) ^ board.candidates(cells.at(1));
  for (int size = count(digits); 2 * size <= layout.size; ++size) {
    const auto hidden = [&](int unit) -> Finding {
      if (count(board.open_positions(unit)) <= 2 * size) return {};
      return find_hidden_set_with_pair(board, loop, unit, size);
    };
    const auto naked = [&](int unit) -> Finding {
      if (count(board.open_positions(unit)) < 2 * size) return {};
      return find_naked_set_with_extras(board, pattern_of(loop), unit, size, in_one_cell_only);
    };
    if (Finding step = in_shared_units(layout, cells, hidden)) return step;
    if (Finding step = in_shared_units(layout, cells, naked)) return step;
  }
  return {};
}

// Type 4. If one digit of the pair has no place in a unit but the two cells with extras, neither of
// them can take the other digit.
Finding find_loop_locked_digit(const Board& board, const DeadlyLoop& loop) {
  for (int digit : Members(loop.pair)) {
    const auto locked = [&](int unit) -> Finding {
      if (!is_pair(board.places(unit, digit))) return {};
      Step step = pattern_of(loop).step(4);
      step.units = {unit};
      step.remove(board, loop.extras.cells, loop.pair ^ bit(digit));
      return step;
    };
    if (Finding step = in_shared_units(board.layout(), loop.extras.cells, locked)) return step;
  }
  return {};
}

// Returns the step with the lowest value, and among those the one with the lowest type number.
Finding deduce_from_loop(const Board& board, const DeadlyLoop& loop) {
  const DeadlyPattern pattern = pattern_of(loop);
  if (!loop.extras.cells.has_several()) return lone_extra_step(board, pattern);
  if (Finding step = find_shared_extra(board, pattern)) return step;
  if (loop.extras.cells.size() > 2) return {};
  const Finding set = find_loop_set(board, loop), locked = find_loop_locked_digit(board, loop);
  return set && (!locked || set->value == locked->value) ? set : locked;
}

// A cell of a ring, with the index of the seat by which the cell before it leads there.
struct RingMove {
  int seat, cell;
  auto operator<=>(const RingMove&) const = default;
};

// A ring lists a loop in order. It starts at a bivalue cell, goes once through every other cell and
// returns to the start, and each move stays within a unit. Rings are ordered by their start, and
// then move by move: first by seat (box, row, column) and then by cell.
using Ring = std::vector<RingMove>;

// The scale has one restriction with no logical ground, which makes it miss a few loops of type 2.
// If three or more cells have the extra digit, then until the ring has reached them all, no move
// may pass over a distraction: a cell that holds the pair and a different extra digit. A move
// passes over the cells to which an earlier move would lead, except in the unit of the last move.
bool scale_accepts(const Board& board, const DeadlyLoop& loop, const Ring& ring) {
  if (loop.extras.cells.size() <= 2) return true;
  const Layout& layout = board.layout();
  CellSet distractions, visited;
  for (int cell : board.open_cells()) {
    const Mask digits = board.candidates(cell);
    if (!(loop.pair & ~digits) && (digits & ~loop.pair & ~loop.extras.digits)) {
      distractions.add(cell);
    }
  }
  int last_unit = -1;
  for (auto move = ring.begin() + 1; move != ring.end(); ++move) {
    const int from = move[-1].cell;
    visited.add(from);
    if ((loop.extras.cells - visited).empty()) break;
    const Seat* const seats = layout.seats[from].begin();
    for (int seat = 0; seat <= move->seat; ++seat) {
      if (seats[seat].unit == last_unit) continue;
      const CellSet passed = distractions & layout.units[seats[seat].unit].cell_set;
      if (!passed.empty() && RingMove{seat, passed.first()} < *move) return false;
    }
    last_unit = seats[move->seat].unit;
  }
  return true;
}

// Extends the ring through the `unvisited` cells and back to its start, in the earliest way that
// the scale accepts. Returns false if there is none.
bool complete_ring(const Board& board, const DeadlyLoop& loop, CellSet unvisited, Ring& ring) {
  const int from = ring.back().cell;
  unvisited.remove(from);
  int index = 0;
  for (Seat seat : board.layout().seats[from]) {
    CellSet partner = loop.cells & board.layout().units[seat.unit].cell_set;
    partner.remove(from);
    const int to = partner.first();
    ring.push_back({index++, to});
    if (unvisited.has(to) && complete_ring(board, loop, unvisited, ring)) return true;
    if (unvisited.empty() && to == ring.front().cell && scale_accepts(board, loop, ring))
      return true;
    ring.pop_back();
  }
  return false;
}

std::optional<Ring> first_ring(const Board& board, const DeadlyLoop& loop) {
  for (int start : loop.cells - loop.extras.cells) {
    Ring ring{{0, start}};
    if (complete_ring(board, loop, loop.cells, ring)) return ring;
  }
  return {};
}

}  // namespace

Finding find_unique_loop(const Board& board) {
  Finding best;
  Ring best_ring;
  for_each_deadly_loop(board, [&](const DeadlyLoop& loop) {
    if (best && pattern_of(loop).base_value > best->value) return;
    Finding step = deduce_from_loop(board, loop);
    if (!step) return;
    std::optional<Ring> ring = first_ring(board, loop);
    if (!ring) return;
    if (best && std::tie(best->value, best->variant, best_ring) <
                    std::tie(step->value, step->variant, *ring)) {
      return;
    }
    best = std::move(step);
    best->digits = loop.pair;
    best_ring = std::move(*ring);
  });
  for (size_t i = 0; i + 1 < best_ring.size(); ++i) best->cells.push_back(best_ring[i].cell);
  return best;
}

}  // namespace press

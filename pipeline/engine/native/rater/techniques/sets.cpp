// A naked set is n cells of a unit that have only n candidates between them. A hidden set is n
// digits that have only n places in a unit between them.
//
// The other open cells of the unit always form a set of the opposite kind. Each search skips units
// with so few open cells that the other set would be found first.
#include "locked_sets.h"
#include "techniques.h"

namespace press {
namespace {

Step set_step(const Board& board, int unit, Mask positions, Mask digits, Technique technique,
              int value) {
  return Step{.technique = technique,
              .value = value,
              .cells = listed(board.layout().units[unit].cells_at(positions)),
              .digits = digits,
              .units = {unit}};
}

}  // namespace

Finding find_naked_set(const Board& board, Scope scope, int size, Technique technique, int value) {
  const Layout& layout = board.layout();
  Finding found;
  for (int unit : scope.units) {
    if (found) break;
    if (count(board.open_positions(unit)) < 2 * size) continue;
    const Options options = digits_by_position(board, unit);
    any_locked_set(options, size, [&](Mask positions, Mask digits) {
      if (!(union_of(options, layout.all_digits & ~positions) & digits)) return false;
      found = set_step(board, unit, positions, digits, technique, value);
      const Mask others = board.open_positions(unit) & ~positions;
      found->remove(board, layout.units[unit].cells_at(others), digits);
      return true;
    });
  }
  return found;
}

Finding find_hidden_set(const Board& board, Scope scope, int size, Technique technique, int value) {
  const Layout& layout = board.layout();
  Finding found;
  for (int unit : scope.units) {
    if (found) break;
    if (count(board.open_positions(unit)) <= 2 * size) continue;
    const Options options = board.places(unit);
    any_locked_set(options, size, [&](Mask digits, Mask positions) {
      if (!(union_of(options, layout.all_digits & ~digits) & positions)) return false;
      found = set_step(board, unit, positions, digits, technique, value);
      found->remove(board, layout.units[unit].cells_at(positions), ~digits);
      return true;
    });
  }
  return found;
}

Finding find_direct_hidden_set(const Board& board, Scope scope, int size, Technique technique,
                               int value) {
  const Layout& layout = board.layout();
  Finding found;
  for (int unit : scope.units) {
    if (found) break;
    if (count(board.open_positions(unit)) <= size) continue;
    const Options options = board.places(unit);
    any_locked_set(options, size, [&](Mask digits, Mask positions) {
      for (int digit : Members(layout.all_digits & ~digits)) {
        const Mask left = options[digit] & ~positions;
        if (left == options[digit] || !is_single(left)) continue;
        found = set_step(board, unit, positions, digits, technique, value);
        found->placement = {layout.units[unit].cells[lowest(left)], digit};
        return true;
      }
      return false;
    });
  }
  return found;
}

}  // namespace press

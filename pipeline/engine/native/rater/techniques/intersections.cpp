// Pointing and claiming. If all of a digit's places in one unit also lie in a second unit, the
// digit can be removed from the rest of the second.
#include "crossings.h"
#include "techniques.h"

namespace press {
namespace {

Step locking_step(const Board& board, const Crossing& crossing, int digit, Technique technique,
                  int value) {
  const CellSet places = board.cells_for(digit) & board.layout().units[crossing.source].cell_set;
  return Step{.technique = technique,
              .value = value,
              .cells = listed(places),
              .digits = bit(digit),
              .units = {crossing.source, crossing.target}};
}

// Finds a hidden single that those removals would leave in another unit of the source's kind.
Finding single_after(const Board& board, const Crossing& crossing, int digit) {
  const Layout& layout = board.layout();
  const CellSet remaining = board.cells_for(digit) - rest_of_target(layout, crossing);
  const auto [first, end] = layout.units_of_kind(layout.units[crossing.source].kind);
  for (int unit = first; unit < end; ++unit) {
    if (count(board.places(unit, digit)) < 2) continue;
    const CellSet left = remaining & layout.units[unit].cell_set;
    if (left.empty() || left.has_several()) continue;
    Step step = is_pointing(layout, crossing)
                    ? locking_step(board, crossing, digit, Technique::kDirectPointing, 17)
                    : locking_step(board, crossing, digit, Technique::kDirectClaiming, 19);
    step.placement = {left.first(), digit};
    step.units.push_back(unit);
    return step;
  }
  return {};
}

}  // namespace

Finding find_direct_intersection(const Board& board) {
  for (const Crossing& crossing : board.layout().crossings) {
    for (int digit : Members(locked_digits(board, crossing))) {
      if (Finding step = single_after(board, crossing, digit)) return step;
    }
  }
  return {};
}

Finding find_intersection(const Board& board) {
  const Layout& layout = board.layout();
  for (const Crossing& crossing : layout.crossings) {
    const Mask digits = locked_digits(board, crossing);
    if (!digits) continue;
    Step step = is_pointing(layout, crossing)
                    ? locking_step(board, crossing, lowest(digits), Technique::kPointing, 26)
                    : locking_step(board, crossing, lowest(digits), Technique::kClaiming, 28);
    step.remove(board, rest_of_target(layout, crossing), step.digits);
    return step;
  }
  return {};
}

}  // namespace press

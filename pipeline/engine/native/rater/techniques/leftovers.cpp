// The law of leftovers and implied units. Both compare two groups of units that overlap.
//
// Each unit still needs each of its missing digits once. So if one group needs a digit more often
// than the other, the difference must go into the cells that it alone covers: its leftovers. If the
// groups need it equally often, and one's leftovers have no place for it, the other's have none.
#include <functional>

#include "../mask_lanes.h"
#include "techniques.h"

namespace press {
namespace {

// The numbers must match those of Surplus in steps.py.
enum Surplus { kUnmatched = 1, kOnePlace, kLocked };

using Needs = std::array<int, kMaxSize>;

// Returns, for each digit, how much more often the first group needs it than the second.
Needs greater_needs(const Board& board, const Overlap& overlap) {
  Needs needs{};
  for (int side : {0, 1}) {
    for (int unit : overlap.units[side]) {
      const Mask missing = lanes_where(board.places(unit), {}, std::not_equal_to());
      for (int digit : Members(missing)) needs[digit] += side ? -1 : 1;
    }
  }
  return needs;
}

// Draws a conclusion about a digit in the leftovers of one side, which needs it `need` times more.
Finding deduce(const Board& board, const Overlap& overlap, int side, int digit, int need) {
  const CellSet places = overlap.leftovers[side] & board.cells_for(digit);
  if (places.empty() || need < 0) return {};
  Step step{};
  if (need == 0) {
    if (!(overlap.leftovers[!side] & board.cells_for(digit)).empty()) return {};
    step.variant = kUnmatched;
    step.remove(board, places, bit(digit));
  } else if (!places.has_several()) {
    step.variant = kOnePlace;
    step.placement = {places.first(), digit};
  } else {
    step.variant = kLocked;
    step.remove(board, board.layout().common_peers(places) & board.cells_for(digit), bit(digit));
    if (step.removals.empty()) return {};
  }
  step.cells = listed(overlap.leftovers[side]);
  step.helpers = listed(overlap.leftovers[!side]);
  step.digits = bit(digit);
  for (const UnitSet& units : {overlap.units[side], overlap.units[!side]}) {
    for (int unit : units) step.units.push_back(unit);
  }
  return step;
}

// A placement is preferred, since it is the easiest to see and to use.
Finding find_among(const Board& board, const std::vector<Overlap>& overlaps, int most_leftovers,
                   Technique technique, int value) {
  Finding found;
  for (const Overlap& overlap : overlaps) {
    if (overlap.leftovers[0].size() > most_leftovers) break;
    const Needs needs = greater_needs(board, overlap);
    for (int digit = 0; digit < board.layout().size; ++digit) {
      for (int side : {0, 1}) {
        const int need = side ? -needs[digit] : needs[digit];
        if (found && (found->placement || need != 1)) continue;
        Finding step = deduce(board, overlap, side, digit, need);
        if (step && (!found || step->placement)) found = std::move(step);
      }
    }
  }
  if (found) std::tie(found->technique, found->value) = std::pair(technique, value);
  return found;
}

}  // namespace

Finding find_leftovers(const Board& board, Scope, int size, Technique technique, int value) {
  return find_among(board, board.layout().overlaps, size, technique, value);
}

Finding find_in_implied_unit(const Board& board) {
  return find_among(board, board.layout().implied_units, kMaxSize, Technique::kImpliedUnit, 29);
}

}  // namespace press

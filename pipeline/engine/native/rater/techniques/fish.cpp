// A fish is a digit whose places in n base lines all lie in n cover lines, which cross them. The
// digit can be removed from the rest of the cover lines.
#include "locked_sets.h"
#include "techniques.h"

namespace press {
namespace {

// `bases` and `covers` are unit indices. One is that of a grid's first row, and the other is that
// of its first column.
Finding find_fish_along(const Board& board, Mask digits, int bases, int covers, int size,
                        const Step& blank) {
  const Layout& layout = board.layout();
  Finding found;
  unsigned found_lines = ~0u;
  for (int digit : Members(digits)) {
    const Options options = places_by_line(board, bases, digit);
    if (count(union_of(options, layout.all_digits)) < 2 * size) continue;
    any_locked_set(options, size, [&](Mask lines, Mask crossed) {
      if (lines >= found_lines) return true;
      const CellSet base = cells_of_lines(layout, bases, lines);
      const CellSet cover = cells_of_lines(layout, covers, crossed);
      if (((cover - base) & board.cells_for(digit)).empty()) return false;
      found = blank;
      found->cells = listed(base & board.cells_for(digit));
      found->digits = bit(digit);
      for (int line : Members(lines)) found->units.push_back(bases + line);
      for (int line : Members(crossed)) found->units.push_back(covers + line);
      found->remove(board, cover - base, bit(digit));
      found_lines = lines;
      return true;
    });
  }
  return found;
}

}  // namespace

Finding find_fish(const Board& board, Scope scope, int size, Technique technique, int value) {
  const Step blank{.technique = technique, .value = value};
  for (int grid = 0; grid < board.layout().grid_count; ++grid) {
    const int columns = board.layout().first_column(grid), rows = board.layout().first_row(grid);
    if (Finding step = find_fish_along(board, scope.digits, columns, rows, size, blank))
      return step;
    if (Finding step = find_fish_along(board, scope.digits, rows, columns, size, blank))
      return step;
  }
  return {};
}

}  // namespace press

// Fish: a digit whose places in n lines all lie in n crossing lines leaves the rest of those.
#include "locked_sets.h"
#include "techniques.h"

namespace press {
namespace {

// `bases` and `covers` are the numbers of the first line of each direction. A position in a line
// is also the offset of the line that crosses there.
Finding find_fish_along(const Board& board, int bases, int covers, int size, const Step& blank) {
  const Geometry& geometry = board.geometry();
  Finding found;
  unsigned found_lines = ~0u;
  for (int digit = 0; digit < geometry.size; ++digit) {
    Options options;
    int missing = 0;
    for (int line = 0; line < geometry.size; ++line) {
      options[line] = board.places(bases + line, digit);
      missing += options[line] != 0;
    }
    if (missing < 2 * size) continue;
    any_locked_set(options, geometry.size, size, [&](Mask lines, Mask crossed) {
      if (lines >= found_lines) return true;
      CellSet base, cover;
      for (int line : Members(lines)) base = base | geometry.units[bases + line].cell_set;
      for (int line : Members(crossed)) cover = cover | geometry.units[covers + line].cell_set;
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

Finding find_fish(const Board& board, int size, Technique technique, int value) {
  const int columns = board.geometry().size, rows = 2 * board.geometry().size;
  const Step blank{.technique = technique, .value = value};
  if (Finding step = find_fish_along(board, columns, rows, size, blank)) return step;
  return find_fish_along(board, rows, columns, size, blank);
}

}  // namespace press

#include "solving.h"

#include "general_solver.h"

namespace press {

Solved solve_all(const Layout& layout, bool tuned, std::string_view puzzles) {
  const size_t cells = layout.cell_count, count = puzzles.size() / cells;
  Solved solved{{}, std::string(puzzles.size(), kBlank)};
  std::vector<uint8_t> solution_counts(count);
  if (tuned && layout.structure == Structure::kClassic) {
    tuned::solve(puzzles.data(), count, solved.solutions.data(), solution_counts.data());
  } else {
    for (size_t i = 0; i < count; ++i) {
      solution_counts[i] =
          count_solutions(layout, puzzles.substr(i * cells, cells), &solved.solutions[i * cells]);
    }
  }
  for (size_t i = 0; i < count; ++i) {
    solved.statuses.push_back(
        status_of(layout, puzzles.substr(i * cells, cells), solution_counts[i]));
  }
  return solved;
}

std::string as_lines(const Layout& layout, const Solved& solved) {
  const size_t cells = layout.cell_count;
  std::string lines;
  lines.reserve(solved.statuses.size() * (cells + 1));
  for (size_t i = 0; i < solved.statuses.size(); ++i) {
    if (solved.statuses[i] == Status::kUnique) {
      lines.append(solved.solutions, i * cells, cells);
    } else {
      lines += word_for(solved.statuses[i]);
    }
    lines += '\n';
  }
  return lines;
}

}  // namespace press

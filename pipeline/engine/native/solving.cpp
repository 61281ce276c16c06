#include "solving.h"

#include "general_solver.h"

namespace press {

Solved solve_all(const Batch& batch, bool tuned) {
  Solved solved{{}, std::string(batch.grids.size(), kBlank)};
  std::vector<uint8_t> counts(batch.size());
  const bool is_tuned = tuned && batch.layout.structure == Structure::kClassic;
  if (is_tuned) {
    tuned::solve(batch.grids.data(), batch.size(), solved.solutions.data(), counts.data());
  }
  batch.for_each([&](const Layout& layout, size_t index) {
    const Grid puzzle = batch.grid(index);
    char* const solution = &solved.solutions[index * layout.cell_count];
    const int count = is_tuned ? counts[index] : count_solutions(layout, puzzle, solution);
    solved.statuses.push_back(status_of(layout, puzzle, count));
  });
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

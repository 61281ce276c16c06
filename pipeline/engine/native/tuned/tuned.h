// The tuned 9x9 solver and digger, compiled once for each instruction set.
//
// Nothing in this folder may call an inline function from outside its own namespace, the standard
// library's included: the linker would keep one copy for all builds, perhaps the AVX2 one.
#pragma once

#include <cstddef>
#include <cstdint>

namespace press {

// Cells that are removed together, so that the puzzle keeps its symmetry.
struct Orbit {
  uint8_t size;
  uint8_t cells[4];
};

// Everything random about one puzzle. Digging it is deterministic.
struct DigPlan {
  char grid[81];     // a solution grid going in, the puzzle coming out
  Orbit orbits[81];  // in the order in which to try them
  int orbit_count;
  int fewest_clues;
};

struct TunedBuild {
  // Counts each puzzle's solutions up to two, and writes its first.
  void (*solve)(const char* puzzles, size_t count, char* solutions, uint8_t* solution_counts);
  // Removes each orbit whose loss leaves the solution unique and at least the fewest clues.
  void (*dig)(DigPlan* plans, size_t count);
};

namespace portable {
extern const TunedBuild kBuild;
}
namespace avx2 {
extern const TunedBuild kBuild;
}

}  // namespace press

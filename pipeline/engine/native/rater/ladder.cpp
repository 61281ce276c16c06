#include "ladder.h"

#include "../canonical.h"
#include "techniques/techniques.h"
#include "undisguise.h"

namespace press {
namespace {

struct Rung {
  int least_value;
  Finding (*find)(const Board&);
};

template <auto find, int size, Technique technique, int value>
constexpr Rung kSized = {value,
                         [](const Board& board) { return find(board, size, technique, value); }};

using enum Technique;

constexpr Rung kLadder[] = {
    {10, find_full_house},
    {12, find_hidden_single},
    {17, find_direct_intersection},
    kSized<find_direct_hidden_set, 2, kDirectHiddenPair, 20>,
    {23, find_naked_single},
    kSized<find_direct_hidden_set, 3, kDirectHiddenTriple, 25>,
    {26, find_intersection},
    kSized<find_naked_set, 2, kNakedPair, 30>,
    kSized<find_fish, 2, kXWing, 32>,
    kSized<find_hidden_set, 2, kHiddenPair, 34>,
    kSized<find_naked_set, 3, kNakedTriple, 36>,
    kSized<find_fish, 3, kSwordfish, 38>,
    kSized<find_hidden_set, 3, kHiddenTriple, 40>,
    {42, find_xy_wing},
    {44, find_xyz_wing},
};
constexpr int kBeyondLadder = 45;

template <class Watch>
Grade climb(Board board, int ceiling, Watch watch) {
  Grade grade;
  while (!board.is_solved()) {
    Finding step;
    int at_least = kBeyondLadder;
    for (const Rung& rung : kLadder) {
      if (rung.least_value > ceiling) {
        at_least = rung.least_value;
        break;
      }
      if ((step = rung.find(board))) break;
    }
    if (!step) {
      grade.rating = std::max(grade.rating, at_least);
      return grade;
    }
    grade.techniques |= uint64_t{1} << static_cast<int>(step->technique);
    if (step->value > grade.rating) {
      grade.rating = step->value;
      grade.hardest = step->technique;
      if (grade.rating > ceiling) return grade;
    }
    step->apply_to(board);
    watch(*step);
  }
  grade.finished = true;
  return grade;
}

}  // namespace

Grade grade(const Geometry& geometry, Grid puzzle, int ceiling) {
  const CanonicalForm form = canonical_form(geometry, puzzle);
  return climb(Board(geometry, form.grid()), ceiling, [](const Step&) {});
}

std::vector<Step> solution_path(const Geometry& geometry, Grid puzzle) {
  const CanonicalForm form = canonical_form(geometry, puzzle);
  std::vector<Step> path;
  climb(Board(geometry, form.grid()), kNoCeiling,
        [&](const Step& step) { path.push_back(undisguised(geometry, form, step)); });
  return path;
}

}  // namespace press

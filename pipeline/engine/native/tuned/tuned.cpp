// Defines the two types of work that the lanes do: solving and digging.
#include "tuned.h"

#include "search.h"

namespace press::tuned {
namespace {

struct Solving {
  const char* puzzles;
  size_t count;
  char* solutions;
  uint8_t* solution_counts;
  size_t next = 0;
  size_t in_lane[kLanes] = {};

  bool start(int lane, BandBoard& board) {
    if (next == count) return false;
    Clues(puzzles + 81 * next).set_up(board);
    solution_counts[next] = 0;
    in_lane[lane] = next++;
    return true;
  }

  bool found(int lane, const Lanes& lanes) {
    const size_t puzzle = in_lane[lane];
    if (++solution_counts[puzzle] > 1) return false;
    BandBoard board;
    lanes.save(lane, board);
    write_solution(board, solutions + 81 * puzzle);
    return true;
  }
};

// One puzzle being dug. The solution is known, so a clue can go if no solution has another digit
// in its place. An orbit's cells are tried one after another, and all come back if one must stay.
class Dig {
 public:
  Dig() = default;
  explicit Dig(DigPlan& plan)
      : plan_(&plan), clues_(plan.puzzle.data()), solution_(plan.solution.data()) {}

  // Sets up the search for a second solution. Returns false when nothing is left to try.
  bool next_trial(BandBoard& board) {
    while (plan_ && orbit_ < plan_->orbit_count) {
      const Orbit& orbit = plan_->orbits[orbit_];
      if (removed_ == orbit.size) {
        plan_->remove(orbit);
        next_orbit();
      } else if (removed_ == 0 && (!plan_->can_spare(orbit) || is_known_to_stay(orbit))) {
        next_orbit();
      } else {
        const int cell = orbit.cells[removed_++], digit = digit_at(cell);
        clues_.toggle(cell, digit);
        if (clues_.force(cell, digit)) continue;
        clues_.set_up(board);
        board.places[digit][kCell.band[cell]] &= ~kCell.bit[cell];
        return true;
      }
    }
    return false;
  }

  void restore_orbit(const BandBoard& rival) {
    Unavoidables::Cells differing{};
    for (int digit = 0; digit < 9; ++digit) {
      for (int band = 0; band < 3; ++band) {
        differing[band] |= rival.places[digit][band] & ~solution_.cells[digit][band];
      }
    }
    plan_->unavoidables.add(differing);
    const Orbit& orbit = plan_->orbits[orbit_];
    for (int i = 0; i < removed_; ++i) clues_.toggle(orbit.cells[i], digit_at(orbit.cells[i]));
    next_orbit();
  }

 private:
  int digit_at(int cell) const { return plan_->solution[cell] - '1'; }

  bool is_known_to_stay(const Orbit& orbit) const {
    Unavoidables::Cells left = {~clues_.cells[9][0], ~clues_.cells[9][1], ~clues_.cells[9][2]};
    for (int cell : orbit) left[kCell.band[cell]] &= ~kCell.bit[cell];
    return plan_->unavoidables.any_outside(left);
  }

  void next_orbit() {
    ++orbit_;
    removed_ = 0;
  }

  DigPlan* plan_ = nullptr;
  Clues clues_, solution_;
  int orbit_ = 0;
  int removed_ = 0;  // This counts the cells removed from the current orbit.
};

struct Digging {
  std::span<DigPlan* const> plans;
  size_t next = 0;
  Dig in_lane[kLanes] = {};

  bool start(int lane, BandBoard& board) {
    while (!in_lane[lane].next_trial(board)) {
      if (next == plans.size()) return false;
      in_lane[lane] = Dig(*plans[next++]);
    }
    return true;
  }

  bool found(int lane, const Lanes& lanes) {
    BandBoard rival;
    lanes.save(lane, rival);
    in_lane[lane].restore_orbit(rival);
    return false;
  }
};

}  // namespace

void solve(const char* puzzles, size_t count, char* solutions, uint8_t* solution_counts) {
  Solving work{puzzles, count, solutions, solution_counts};
  Search(work).run();
}

void dig(std::span<DigPlan* const> plans) {
  Digging work{plans};
  Search(work).run();
}

}  // namespace press::tuned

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
    board = BandBoard(puzzles + 81 * next);
    solution_counts[next] = 0;
    in_lane[lane] = next++;
    return true;
  }

  bool found(int lane, const Lanes& lanes) {
    const size_t puzzle = in_lane[lane];
    if (++solution_counts[puzzle] > 1) return false;
    BandBoard board;
    lanes.save(lane, board);
    board.write_solution(solutions + 81 * puzzle);
    return true;
  }
};

// One puzzle being dug. The solution is known, so a clue can go if no solution has another digit
// in its place. An orbit's cells are tried one after another, and all come back if one must stay.
class Dig {
 public:
  Dig() = default;
  explicit Dig(DigPlan& plan) : plan_(&plan), solution_(plan.solution.data()) {
    std::ranges::fill(board_.words, kAllDigits);
    for (int cell : clues_in(Grid(plan.puzzle.data(), 81))) toggle(cell);
  }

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
        const int cell = orbit.cells[removed_++];
        toggle(cell);
        const uint32_t barred =
            digit_at(cell) | in_row_[cell / 9] | in_column_[cell % 9] | in_box_[box_of(cell)];
        if (barred == kDigits) continue;
        board = board_;
        const Place place = Place::of(cell, barred);
        board.words[place.word] ^= place.digits;
        return true;
      }
    }
    return false;
  }

  void restore_orbit(const BandBoard& rival) {
    plan_->unavoidables.add(rival.cells_where(
        [&](Words cells, int first) { return cells ^ solution_.vector_at(first); }));
    const Orbit& orbit = plan_->orbits[orbit_];
    for (int i = 0; i < removed_; ++i) toggle(orbit.cells[i]);
    next_orbit();
  }

 private:
  static int box_of(int cell) { return cell / 27 * 3 + cell % 9 / 3; }
  uint32_t digit_at(int cell) const { return 1 << (plan_->solution[cell] - '1'); }

  // Turns a clue into a blank, or back.
  void toggle(int cell) {
    const uint32_t digit = digit_at(cell);
    const Place others = Place::of(cell, kDigits ^ digit);
    board_.words[others.word] ^= others.digits;
    clues_[cell / kBandSize] ^= 1 << cell % kBandSize;
    in_row_[cell / 9] ^= digit;
    in_column_[cell % 9] ^= digit;
    in_box_[box_of(cell)] ^= digit;
  }

  bool is_known_to_stay(const Orbit& orbit) const {
    Cells left = clues_;
    for (int cell : orbit) left[cell / kBandSize] &= ~(1 << cell % kBandSize);
    return plan_->unavoidables.any_outside(left);
  }

  void next_orbit() {
    ++orbit_;
    removed_ = 0;
  }

  DigPlan* plan_ = nullptr;
  BandBoard board_, solution_;
  Cells clues_{};
  std::array<uint32_t, 9> in_row_{}, in_column_{}, in_box_{};  // These are the clues' digits.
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

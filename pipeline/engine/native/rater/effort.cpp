// A simulated solver notices each single some random time after it has appeared, and fills its cell
// at once. When no single is left, it takes the rater's next step.
//
// The solution is known, so no solve has to be played move by move. Each candidate competes for a
// few slots: its cell, and its digit in each of its units. A wrong candidate goes when the first of
// its slots is filled, and a slot shows a single when the last of its wrong candidates has gone. So
// the times follow from one another by minima and maxima, with a solve in each vector lane. The
// delays are fixed and the times are integers, so the result is the same on every machine.
#include "effort.h"

#include <algorithm>
#include <span>

#include "../random.h"

namespace press {
namespace {

constexpr int kSolves = 16;
constexpr int kTicks = 32;            // A unit of time has so many.
constexpr int kSweeps = 4;            // Later sweeps over the cells would hardly shorten the times.
constexpr int kWays = 1 + kMaxSeats;  // A candidate has at most so many slots.
constexpr int kMaxSlots = kMaxCells + kMaxUnits * kMaxSize;
constexpr int kNeverShown = 2 * kMaxSlots;

using Times = int16_t __attribute__((vector_size(2 * kSolves)));

constexpr Times kUnfilled = Times{} + 30'000;

Times earlier(Times a, Times b) { return a < b ? a : b; }
Times later(Times a, Times b) { return a > b ? a : b; }

// The mean delay for each way of finding a single, in units of time.
struct Pace {
  int16_t in_box, in_line, naked;
};

using Delays = std::array<std::array<Times, kWays>, kMaxCells>;

// Each way of finding each cell has the same delays at its pace, in an order of its own. They are
// the means of the sixteenths of an exponential distribution whose mean is one unit of time.
Delays delays_at(Pace pace) {
  Delays all;
  for (int cell = 0; cell < kMaxCells; ++cell) {
    Random random(0, cell);
    for (int way = 0; way < kWays; ++way) {
      int16_t ticks[kSolves] = {1, 3, 5, 8, 11, 13, 17, 20, 24, 29, 34, 41, 49, 59, 76, 122};
      random.shuffle(ticks, kSolves);
      std::memcpy(&all[cell][way], ticks, sizeof ticks);
      const int16_t mean = way == 0 ? pace.naked : way == 1 ? pace.in_box : pace.in_line;
      all[cell][way] *= mean;
    }
  }
  return all;
}

const Delays kWithoutMarks = delays_at({1, 2, 3}), kWithMarks = delays_at({2, 2, 2});

class Solver {
 public:
  Solver(const Layout& layout, Grid solution, const Delays& delays)
      : layout_(layout), solution_(solution), delays_(delays) {
    const int slot_count = layout.cell_count + layout.unit_count * layout.size;
    std::fill_n(filled_.begin(), slot_count, kUnfilled);
    std::fill_n(shown_.begin(), slot_count, kUnfilled);
    shown_[kNeverShown] = kUnfilled;
  }

  // Places all the singles, and returns the ticks that the open cells waited in all the solves.
  int64_t place_singles(Board& board) {
    if (!list_waves(board)) return 0;
    const auto singles = std::span(singles_).first(waves_[wave_count_].single);
    for (int sweep = 0; sweep < std::min(kSweeps, wave_count_ + 1); ++sweep) {
      for (const Single& single : singles) {
        for (int slot : single.slots) shown_[kMaxSlots + slot] = shown_[slot];
        for (int slot : single.slots) shown_[slot] = Times{};
      }
      for (int wave = 0; wave < wave_count_; ++wave) fill_sooner(waves_[wave], waves_[wave + 1]);
    }
    Times last{};
    std::array<int, kSolves> waited{};
    for (const Single& single : singles) {
      const Times filled = filled_[single.slots[0]];
      last = later(last, filled);
      for (int solve = 0; solve < kSolves; ++solve) waited[solve] += filled[solve];
    }
    int64_t all = 0;
    for (int solve = 0; solve < kSolves; ++solve) {
      all += waited[solve] + board.open_cells().size() * last[solve];
    }
    return all;
  }

 private:
  // The cell's own slot comes first, and then its box's. The first is repeated if the cell has
  // fewer units than others have.
  using Slots = std::array<uint16_t, kWays>;

  struct Single {
    Slots slots;
    Slots shown_at;  // A slot that still has wrong candidates gives its time in the sweep before.
  };

  // A wave is all the singles that a board has at once. They start here in their list, as do the
  // wrong candidates that they rule out.
  struct Wave {
    int single, wrong;
  };

  int digit_at(int cell) const { return digit_of(solution_[cell]); }

  Slots slots_of(int cell, int digit) const {
    Slots slots;
    slots.fill(cell);
    int way = 0;
    for (Seat seat : layout_.seats[cell])
      slots[++way] = layout_.cell_count + seat.unit * layout_.size + digit;
    return slots;
  }

  Single single_at(const Board& board, int cell) const {
    const int digit = digit_at(cell);
    Single single{slots_of(cell, digit), {}};
    single.shown_at.fill(kNeverShown);
    single.shown_at[0] = cell + kMaxSlots * !is_single(board.candidates(cell));
    int way = 0;
    for (Seat seat : layout_.seats[cell]) {
      const bool is_hidden = board.places(seat.unit, digit) == seat.position;
      ++way;
      single.shown_at[way] = single.slots[way] + kMaxSlots * !is_hidden;
    }
    return single;
  }

  // Places the singles wave by wave. In that order, a sweep mostly meets a cause before its effect.
  bool list_waves(Board& board) {
    waves_[0] = {0, 0};
    for (wave_count_ = 0;; ++wave_count_) {
      Wave end = waves_[wave_count_];
      std::array<CellNumber, kMaxCells> cells;
      int found = 0;
      for (int cell : board.open_cells()) {
        bool is_shown = is_single(board.candidates(cell));
        for (Seat seat : layout_.seats[cell]) {
          is_shown |= board.places(seat.unit, digit_at(cell)) == seat.position;
        }
        cells[found] = cell;
        found += is_shown;
      }
      if (!found) return wave_count_ > 0;
      for (int cell : std::span(cells).first(found))
        singles_[end.single++] = single_at(board, cell);
      for (int cell : std::span(cells).first(found)) {
        const int digit = digit_at(cell);
        for (int other : Members(board.candidates(cell) ^ bit(digit))) {
          wrong_[end.wrong++] = slots_of(cell, other);
        }
        board.place(cell, digit, [&](int peer) { wrong_[end.wrong++] = slots_of(peer, digit); });
      }
      waves_[wave_count_ + 1] = end;
    }
  }

  void fill_sooner(Wave wave, Wave end) {
    for (int i = wave.single; i < end.single; ++i) {
      const Single& single = singles_[i];
      const Slots slots = single.slots;
      Times time = filled_[slots[0]];
      for (int way = 0; way < kWays; ++way) {
        time = earlier(time, shown_[single.shown_at[way]] + delays_[slots[0]][way]);
      }
      for (int slot : slots) filled_[slot] = time;
    }
    for (int i = wave.wrong; i < end.wrong; ++i) {
      const Slots slots = wrong_[i];
      Times gone = filled_[slots[0]];
      for (int way = 1; way < kWays; ++way) gone = earlier(gone, filled_[slots[way]]);
      for (int slot : slots) shown_[slot] = later(shown_[slot], gone);
    }
  }

  const Layout& layout_;
  Grid solution_;
  const Delays& delays_;

  std::array<Single, kMaxCells> singles_;
  std::array<Slots, kMaxCells * kMaxSize> wrong_;
  std::array<Wave, kMaxCells + 1> waves_;
  int wave_count_ = 0;

  std::array<Times, kMaxSlots> filled_;
  // The second half has the times of the sweep before.
  std::array<Times, 2 * kMaxSlots + 1> shown_;
};

// Applies the part of a step that the simulated solver has not already done, and returns whether
// that changed the board.
bool apply_remainder(const Step& step, Board& board) {
  bool changed = false;
  for (auto [cell, digit] : step.removals) {
    if (!has(board.candidates(cell), digit)) continue;
    board.remove(cell, digit);
    changed = true;
  }
  if (step.placement && board.candidates(step.placement->cell)) {
    board.place(step.placement->cell, step.placement->digit);
    changed = true;
  }
  return changed;
}

}  // namespace

Effort measure_effort(Board board, Grid solution, const std::vector<Step>& advanced,
                      bool with_marks) {
  Solver solver(board.layout(), solution, with_marks ? kWithMarks : kWithoutMarks);
  int64_t waited = solver.place_singles(board);
  double stalls = 0;
  for (const Step& step : advanced) {
    if (step.technique == Technique::kNakedSingle) continue;
    const double stall = board.open_cells().size() / (1.0 + board.cells_with_up_to(2).size());
    if (!apply_remainder(step, board)) continue;
    stalls += stall;
    waited += solver.place_singles(board);
  }
  return {1.0 * waited / (kSolves * kTicks), stalls};
}

}  // namespace press

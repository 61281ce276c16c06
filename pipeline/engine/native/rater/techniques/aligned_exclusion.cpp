// Aligned exclusion lists the ways to fill two or three cells, and drops those that would leave a
// common peer with no candidate. A candidate that appears in none of the remaining ways is false.
#include "techniques.h"

namespace press {
namespace {

// Tests one group of cells against their common peers.
template <int kSize>
class Exclusion {
 public:
  Exclusion(const Board& board, std::array<int, kSize> cells, const CellSet& peers)
      : board_(board), cells_(cells), peers_(peers) {
    Mask all_candidates = 0;
    for (int cell : cells) all_candidates |= board.candidates(cell);
    // A peer matters only if the cells could take all of its candidates.
    for (int cell : peers) {
      peer_digits_[peer_count_] = board.candidates(cell);
      peer_count_ += !(board.candidates(cell) & ~all_candidates);
    }
  }

  Finding find(Technique technique, int value) {
    if (peer_count_ == 0) return {};
    fill(0, 0);
    Finding step;
    for (int i = 0; i < kSize; ++i) {
      for (int digit : Members(board_.candidates(cells_[i]) & ~usable_[i])) {
        if (!step) {
          step = Step{.technique = technique,
                      .value = value,
                      .cells = {cells_.begin(), cells_.end()},
                      .helpers = listed(peers_)};
        }
        step->removals.push_back({cells_[i], digit});
      }
    }
    return step;
  }

 private:
  // Records the digits of every allowed way to fill the cells from `index` on, and returns whether
  // there is such a way.
  bool fill(int index, Mask used) {
    Mask digits = board_.candidates(cells_[index]);
    for (int earlier = 0; earlier < index; ++earlier) {
      if (board_.layout().peer_set[cells_[index]].has(cells_[earlier])) digits &= ~chosen_[earlier];
    }
    for (int i = 0; i < peer_count_; ++i) {
      const Mask left = peer_digits_[i] & ~used;
      digits &= without_lowest(left) ? ~0 : ~left;
    }
    if (index + 1 < kSize) {
      for (int digit : Members(digits)) {
        chosen_[index] = bit(digit);
        if (!fill(index + 1, used | bit(digit))) digits &= ~bit(digit);
      }
    }
    usable_[index] |= digits;
    return digits;
  }

  const Board& board_;
  std::array<int, kSize> cells_;
  const CellSet& peers_;
  std::array<Mask, kMaxSeats * kMaxSize> peer_digits_;
  int peer_count_ = 0;
  std::array<Mask, kSize> chosen_{}, usable_{};
};

// Returns the cells that see two or more of the given cells.
CellSet seeing_several(const Layout& layout, const CellSet& cells) {
  CellSet once, twice;
  for (int cell : cells) {
    twice = twice | (once & layout.peer_set[cell]);
    once = once | layout.peer_set[cell];
  }
  return twice;
}

// Calls `find(first, second, peers)` on each pair of open cells with two or more common peers
// among the `small` cells, until it finds a step.
template <class Find>
Finding among_pairs(const Board& board, const CellSet& small, Find find) {
  for (int second : board.open_cells()) {
    const CellSet seen = small & board.layout().peer_set[second];
    for (int first : seeing_several(board.layout(), seen) & board.open_cells()) {
      if (first >= second) break;
      const CellSet peers = seen & board.layout().peer_set[first];
      if (Finding step = find(first, second, peers)) return step;
    }
  }
  return {};
}

// Returns whether some candidate, together with the digits that it forces in its bivalue peers,
// leaves a cell with no candidate. This test is much quicker than finding the first aligned pair.
bool has_aligned_pair(const Board& board, const CellSet& pairs) {
  const Layout& layout = board.layout();
  for (int digit = 0; digit < layout.size; ++digit) {
    const CellSet peers = pairs & board.cells_for(digit);
    for (int cell : seeing_several(layout, peers) & board.cells_for(digit)) {
      std::array<CellSet, kMaxSize> ruled_out{};
      ruled_out[digit] = layout.peer_set[cell];
      for (int peer : peers& layout.peer_set[cell]) {
        const int forced = lowest(board.candidates(peer) ^ bit(digit));
        ruled_out[forced] = ruled_out[forced] | layout.peer_set[peer];
      }
      CellSet emptied = board.open_cells();
      for (int other = 0; other < layout.size; ++other) {
        emptied = emptied - (board.cells_for(other) - ruled_out[other]);
      }
      if (!emptied.empty()) return true;
    }
  }
  return false;
}

}  // namespace

Finding find_aligned_pair(const Board& board) {
  const CellSet pairs = board.cells_with_up_to(2);
  if (!has_aligned_pair(board, pairs)) return {};
  const auto find = [&](int first, int second, const CellSet& peers) {
    return Exclusion<2>(board, {first, second}, peers).find(Technique::kAlignedPair, 62);
  };
  return among_pairs(board, pairs, find);
}

Finding find_aligned_triple(const Board& board, const Scope& scope) {
  const Layout& layout = board.layout();
  const CellSet small = board.cells_with_up_to(3);
  const auto find = [&](int first, int second, const CellSet& common) -> Finding {
    CellSet untried = small & seeing_several(layout, common);
    const CellSet involved = common | layout.alone[first] | layout.alone[second];
    if ((involved & scope.cells).empty()) untried = untried & scope.cells;
    untried.remove(first);
    untried.remove(second);
    if (untried.empty()) return {};
    for (int base : {first, second}) {
      for (Seat seat : layout.seats[base]) {
        for (int third : untried& layout.units[seat.unit].cell_set) {
          const CellSet peers = common & layout.peer_set[third];
          Exclusion<3> exclusion(board, {first, second, third}, peers);
          if (Finding step = exclusion.find(Technique::kAlignedTriple, 75)) return step;
        }
        untried = untried - layout.units[seat.unit].cell_set;
      }
    }
    return {};
  };
  return among_pairs(board, small, find);
}

}  // namespace press

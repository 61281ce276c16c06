// A board's candidates and the links between them. Two candidates have a weak link if they cannot
// both be true, and a strong link if they cannot both be false.
#pragma once

#include <memory>
#include <span>
#include <utility>

#include "../step.h"

namespace press {

constexpr int kMaxCandidates = kMaxCells * kMaxSize;

// Numbers the candidates for some digits, by cell and then by digit.
class Numbering {
 public:
  Numbering(const Board& board, Mask digits) {
    for (int cell : board.open_cells()) {
      for (int digit : Members(board.candidates(cell) & digits)) {
        numbers_[cell][digit] = size_;
        candidates_[size_++] = {cell, digit};
      }
    }
  }

  int size() const { return size_; }
  int number(int cell, int digit) const { return numbers_[cell][digit]; }
  Candidate operator[](int number) const { return candidates_[number]; }

 private:
  std::array<std::array<uint16_t, kMaxSize>, kMaxCells> numbers_;
  std::array<Candidate, kMaxCandidates> candidates_;
  int size_ = 0;
};

// Adjacency lists, one for each candidate. The lists share one array, so that a single loop can
// visit every link.
class Neighbours {
 public:
  struct Edge {
    uint16_t from, to;
    operator int() const { return to; }  // This lets a loop treat edges as candidates.
  };

  // Makes room for `lists` lists with at most `most` members in all.
  Neighbours(int lists, int most)
      : edges_(std::make_unique_for_overwrite<Edge[]>(most)), lists_(lists) {}

  // Add all the members of one list and close it before starting the next.
  void add(int from, int to) { edges_[size_++] = {uint16_t(from), uint16_t(to)}; }
  void close_list(int from) { lists_[from] = {std::exchange(closed_, size_), size_}; }

  std::span<const Edge> so_far() const { return {edges_.get(), size_}; }
  std::span<const Edge> operator[](int from) const {
    const auto [first, end] = lists_[from];
    return std::span<const Edge>(edges_.get() + first, end - first);
  }

 private:
  std::unique_ptr<Edge[]> edges_;
  std::vector<std::pair<uint32_t, uint32_t>> lists_;
  uint32_t size_ = 0, closed_ = 0;
};

// These say which links a chain may use.
struct LinkRules {
  bool within_cells;
  bool strong_within_units;
  bool with_dead_ends = false;  // Weak links may lead to a candidate that has no strong link.
};

// Each list has the links within the cell first, and then those in the box, the row and the column.
struct LinkGraph {
  // If a candidate is off, its strong neighbours are on.
  Neighbours strong;
  // If a candidate is on, its weak neighbours are off. Unless the rules allow dead ends, only those
  // that have a strong link are listed.
  Neighbours weak;
  // The candidates that have a strong link, and the weak links between them.
  std::vector<uint16_t> linked;
  std::span<const Neighbours::Edge> weak_between;

  // Only the candidates in `cells` get strong links.
  LinkGraph(const Board& board, const Numbering& numbering, LinkRules rules, const CellSet& cells)
      : strong(numbering.size(), numbering.size() * (1 + kMaxSeats)),
        weak(numbering.size(), numbering.size() * (1 + kMaxSeats) * kMaxSize) {
    const Layout& layout = board.layout();
    std::array<Mask, kMaxCells> linked_digits{};
    std::array<CellSet, kMaxSize> linked_cells{};
    linked.reserve(numbering.size());
    for (int number = 0; number < numbering.size(); ++number) {
      const auto [cell, digit] = numbering[number];
      if (!cells.has(cell)) continue;
      if (rules.within_cells && is_pair(board.candidates(cell))) {
        strong.add(number, numbering.number(cell, lowest(board.candidates(cell) ^ bit(digit))));
      }
      for (Seat seat : layout.seats[cell]) {
        const Mask others = board.places(seat.unit, digit) ^ seat.position;
        if (!rules.strong_within_units || !is_single(others)) continue;
        strong.add(number, numbering.number(layout.units[seat.unit].cells[lowest(others)], digit));
      }
      strong.close_list(number);
      if (!strong[number].empty()) linked.push_back(number);
      if (strong[number].empty() && !rules.with_dead_ends) continue;
      linked_digits[cell] |= bit(digit);
      linked_cells[digit].add(cell);
    }
    const auto list_weak_links = [&](int number) {
      const auto [cell, digit] = numbering[number];
      for (int other : Members(rules.within_cells ? linked_digits[cell] & ~bit(digit) : 0)) {
        weak.add(number, numbering.number(cell, other));
      }
      CellSet peers = linked_cells[digit] & layout.peer_set[cell];
      for (Seat seat : layout.seats[cell]) {
        const CellSet& unit = layout.units[seat.unit].cell_set;
        for (int peer : peers& unit) weak.add(number, numbering.number(peer, digit));
        peers = peers - unit;
      }
      weak.close_list(number);
    };
    for (int number : linked) list_weak_links(number);
    weak_between = weak.so_far();
    for (int number = 0; number < numbering.size(); ++number) {
      if (strong[number].empty()) list_weak_links(number);
    }
  }
};

}  // namespace press

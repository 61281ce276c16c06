// A board's candidates, numbered, and the links between them.
#pragma once

#include <memory>
#include <span>
#include <utility>

#include "../step.h"

namespace press {

// Candidates are numbered by cell and then by digit.
class Numbering {
 public:
  explicit Numbering(const Board& board) {
    candidates_.reserve(256);
    for (int cell : board.open_cells()) {
      for (int digit : Members(board.candidates(cell))) {
        numbers_[cell][digit] = candidates_.size();
        candidates_.push_back({cell, digit});
      }
    }
  }

  int size() const { return static_cast<int>(candidates_.size()); }
  int number(int cell, int digit) const { return numbers_[cell][digit]; }
  Candidate operator[](int number) const { return candidates_[number]; }

 private:
  std::array<std::array<uint16_t, kMaxSize>, kMaxCells> numbers_;
  std::vector<Candidate> candidates_;
};

// For each candidate, a list of others. All the links also lie in one run, for sweeping.
class Neighbours {
 public:
  struct Edge {
    uint16_t from, to;
    operator int() const { return to; }  // so that a list reads as one of candidates
  };

  // For so many lists, with so many members at most between them.
  Neighbours(int lists, int most)
      : edges_(std::make_unique_for_overwrite<Edge[]>(most)), lists_(lists) {}

  // The members of one list must be added in a row.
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

// Which links a chain may use.
struct LinkRules {
  bool within_cells;
  bool strong_within_units;
};

// Lists are in the order cell, box, row, column.
struct LinkGraph {
  Neighbours strong;  // if this is off, those are on
  Neighbours weak;    // if this is on, those are off; only ones that lead on by a strong link
  std::vector<uint16_t> linked;                    // the candidates that have a strong link
  std::span<const Neighbours::Edge> weak_between;  // the weak links from those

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
      if (strong[number].empty()) continue;
      linked.push_back(number);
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

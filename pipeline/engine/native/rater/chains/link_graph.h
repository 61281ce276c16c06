// A board's candidates, numbered, and the links between them.
#pragma once

#include <span>

#include "../step.h"

namespace press {

// Candidates are numbered by cell and then by digit.
class Numbering {
 public:
  explicit Numbering(const Board& board) {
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

// For each candidate, a list of others.
class Neighbours {
 public:
  Neighbours() {
    all_.reserve(1024);
    ends_.reserve(256);
  }
  void add(int neighbour) { all_.push_back(neighbour); }
  void close_list() { ends_.push_back(all_.size()); }
  std::span<const uint16_t> operator[](int number) const {
    return {all_.data() + ends_[number], all_.data() + ends_[number + 1]};
  }

 private:
  std::vector<uint16_t> all_;
  std::vector<uint32_t> ends_{0};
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

  LinkGraph(const Board& board, const Numbering& numbering, LinkRules rules) {
    const Geometry& geometry = board.geometry();
    std::array<Mask, kMaxCells> linked{};
    std::array<std::array<Mask, kMaxSize>, kMaxUnits> linked_places{};
    for (int number = 0; number < numbering.size(); ++number) {
      const auto [cell, digit] = numbering[number];
      if (rules.within_cells && is_pair(board.candidates(cell))) {
        strong.add(numbering.number(cell, lowest(board.candidates(cell) ^ bit(digit))));
      }
      for (Seat seat : geometry.seats[cell]) {
        const Mask others = board.places(seat.unit, digit) ^ seat.position;
        if (!rules.strong_within_units || !is_single(others)) continue;
        strong.add(numbering.number(geometry.units[seat.unit].cells[lowest(others)], digit));
      }
      strong.close_list();
      if (strong[number].empty()) continue;
      linked[cell] |= bit(digit);
      for (Seat seat : geometry.seats[cell]) linked_places[seat.unit][digit] |= seat.position;
    }
    for (int number = 0; number < numbering.size(); ++number) {
      const auto [cell, digit] = numbering[number];
      for (int other : Members(rules.within_cells ? linked[cell] & ~bit(digit) : 0)) {
        weak.add(numbering.number(cell, other));
      }
      for (Seat seat : geometry.seats[cell]) {
        for (int position : Members(linked_places[seat.unit][digit] & ~seat.position)) {
          weak.add(numbering.number(geometry.units[seat.unit].cells[position], digit));
        }
      }
      weak.close_list();
    }
  }
};

}  // namespace press

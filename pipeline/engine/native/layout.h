// The shape of a grid, with the look-up tables that follow from it.
#pragma once

#include <array>
#include <vector>

#include "bits.h"

namespace press {

// In the order in which the rater scans them. Matches UnitKind in layout.py.
enum class UnitKind { kBox, kColumn, kRow, kDiagonal };

// Cells, in reading order, that must hold every digit once.
struct Unit {
  UnitKind kind;
  std::array<uint8_t, kMaxSize> cells;
  CellSet cell_set;

  Mask positions_of(const CellSet& wanted) const {
    Mask positions = 0;
    int position = 0;
    for (int cell : cell_set) positions |= wanted.has(cell) << position++;
    return positions;
  }

  CellSet cells_at(Mask positions) const {
    CellSet chosen;
    for (int position : Members(positions)) chosen.add(cells[position]);
    return chosen;
  }
};

// Where a cell sits in one of its units.
struct Seat {
  uint16_t unit;
  Mask position;
};

// The seats of a cell, in the order box, row, column, diagonals.
struct Seats {
  std::array<Seat, kMaxSeats> seats;
  int size = 0;
  const Seat* begin() const { return seats.data(); }
  const Seat* end() const { return seats.data() + (kMaxSeats == 3 ? 3 : size); }
};

// Two units that share several cells, and the positions of those cells in each.
struct Crossing {
  int source, target;
  Mask in_source, in_target;
};

class Layout : public Dimensions {
 public:
  using UnitSpec = std::pair<int, std::vector<int>>;  // kind and cells
  Layout(int box_height, int box_width, const std::vector<UnitSpec>& unit_specs,
         const std::vector<std::vector<int>>& line_orders);

  // The cells that see all of these.
  CellSet common_peers(const CellSet& cells) const {
    CellSet common = peer_set[cells.first()];
    for (int cell : cells) common = common & peer_set[cell];
    return common;
  }

  bool has_diagonals() const { return unit_count > 3 * size; }
  bool is_classic() const { return size == 9 && unit_count == 27; }

  std::array<Unit, kMaxUnits> units{};
  std::array<Seats, kMaxCells> seats{};
  std::array<CellSet, kMaxCells> peer_set{};
  std::vector<Crossing> crossings;  // box to column, box to row, column to box, row to box
  std::vector<std::vector<int>> line_orders;  // if it has diagonals, those that keep them

 private:
  void seat_cells();
  void find_crossings();
};

}  // namespace press

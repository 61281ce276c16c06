// Holds a grid's units as the caller states them, with the look-up tables that follow from them.
#pragma once

#include <array>
#include <vector>

#include "bits.h"

namespace press {

// The rater scans units in this order. The numbers are those of Role in layout.py.
enum class UnitKind { kBox, kColumn, kRow, kExtra };

// Says which shortcuts may be taken. The numbers and their meanings are in layout.py.
enum class Structure { kClassic, kBoxes, kOther };

// A way of moving the cells that keeps the rules. It lists the cell that goes to each place.
using Rearrangement = std::vector<int>;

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

// The place of a cell in one of its units.
struct Seat {
  uint16_t unit;
  Mask position;
};

// The seats of a cell, in the order box, row, column, and then any other units.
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
  using UnitSpec = std::pair<int, std::vector<int>>;  // It holds a UnitKind and the cells.
  // Throws if the units are not what the structure says, or more than this build can hold.
  Layout(int structure, int box_height, int box_width, const std::vector<UnitSpec>& unit_specs,
         const std::vector<Rearrangement>& rearrangements);

  // Returns the cells that share a unit with every one of these.
  CellSet common_peers(const CellSet& cells) const {
    CellSet common = peer_set[cells.first()];
    for (int cell : cells) common = common & peer_set[cell];
    return common;
  }

  Structure structure;
  std::array<Unit, kMaxUnits> units{};
  std::array<Seats, kMaxCells> seats{};
  std::array<CellSet, kMaxCells> peer_set{};
  // They come in the order box to column, box to row, column to box, and row to box.
  std::vector<Crossing> crossings;
  std::vector<Rearrangement> rearrangements;  // Only the structure kOther lists them.

 private:
  bool has_only_lines_and_boxes() const;
  void require_true_structure() const;
  void seat_cells();
  void find_crossings();
};

}  // namespace press

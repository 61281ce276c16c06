// Holds a grid's units as the caller states them, with the look-up tables that follow from them.
#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "bits.h"

namespace press {

// The rater scans units in this order. The numbers are those of Role in layout.py.
enum class UnitKind { kBox, kColumn, kRow, kExtra };

// Says which shortcuts may be taken. The numbers and their meanings are in layout.py.
enum class Structure { kClassic, kBoxes, kOther, kJigsaw, kSamurai };

// A way of moving the cells that keeps the rules. It lists the cell that goes to each place.
using Rearrangement = std::vector<int>;

// Cells, in reading order, that must hold every digit once.
struct Unit {
  UnitKind kind;
  std::array<CellNumber, kMaxSize> cells;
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

// Two groups of units that cover nearly the same cells. Each has the cells that it alone covers.
struct Overlap {
  std::array<UnitSet, 2> units;
  std::array<CellSet, 2> leftovers;
};

enum Axis { kRows, kColumns };

// The rows and columns as a disguise moves them. Where grids overlap, rows that share cells must
// move together and so count as one line, as do columns.
struct Lines {
  std::array<std::array<uint8_t, kMaxCells>, 2> of_cell;  // It is indexed by axis.
  // A band or stack may change places only with another of its family.
  std::array<uint8_t, kMaxLines> family_of_group{};
};

class Layout : public Dimensions {
 public:
  using UnitSpec = std::pair<int, std::vector<int>>;  // It holds a UnitKind and the cells.
  // An implied unit is what the first of these lists of units covers beyond the second.
  using ImpliedSpec = std::pair<std::vector<int>, std::vector<int>>;
  // Throws if the units are not what the structure says, or more than this build can hold.
  Layout(int structure, int box_height, int box_width, const std::vector<UnitSpec>& unit_specs,
         const std::vector<Rearrangement>& rearrangements,
         const std::vector<ImpliedSpec>& implied_specs);

  // Returns this layout with its implied units as ordinary ones. It has the same solutions, and a
  // search meets its dead ends far sooner.
  const Layout& for_search() const { return for_search_ ? *for_search_ : *this; }

  // Replaces a jigsaw's regions. The text has a symbol from 1 for each cell.
  void set_regions(std::string_view regions);

  bool has_plain_boxes() const {
    return structure == Structure::kClassic || structure == Structure::kBoxes;
  }

  // Returns the cells that share a unit with every one of these.
  CellSet common_peers(const CellSet& cells) const {
    CellSet common = peer_set[cells.first()];
    for (int cell : cells) common = common & peer_set[cell];
    return common;
  }

  // The boxes come first, then each grid's columns, then each grid's rows, and then any others.
  // The centre of a samurai is its grid 0.
  int first_column(int grid) const { return box_count + grid * size; }
  int first_row(int grid) const { return first_column(grid_count + grid); }
  std::pair<int, int> units_of_kind(UnitKind kind) const {
    const std::array starts{0, first_column(0), first_row(0), first_row(grid_count), unit_count};
    return {starts[static_cast<int>(kind)], starts[static_cast<int>(kind) + 1]};
  }

  Structure structure;
  std::array<Unit, kMaxUnits> units{};
  std::array<Seats, kMaxCells> seats{};
  std::array<CellSet, kMaxCells> peer_set{};
  CellSet all_cells;
  std::array<CellSet, kMaxCells> alone{};  // Each set has only its own cell.
  Lines lines;
  // They come in the order box to column, box to row, column to box, and row to box.
  std::vector<Crossing> crossings;
  // These set a band of a jigsaw's lines against as many regions, with the fewest leftovers first.
  std::vector<Overlap> overlaps;
  // In each of these, the leftovers of the first group hold every digit once.
  std::vector<Overlap> implied_units;
  // The first `keeping_units` of the rearrangements move each unit onto a unit. The others exchange
  // some for implied ones. Rows, columns and boxes alone have only the transposition listed.
  std::vector<Rearrangement> rearrangements;
  int keeping_units = 0;

 private:
  bool has_lines_of_one_grid() const;
  bool has_only_lines_and_boxes() const;
  bool keeps_units(const Rearrangement& cells) const;
  void require_true_structure() const;
  void list_rearrangements();
  void add_implied_unit(const ImpliedSpec& spec);
  void number_lines();
  void seat_cells();
  void find_crossings();
  void find_overlaps();

  std::shared_ptr<const Layout> for_search_;
};

}  // namespace press

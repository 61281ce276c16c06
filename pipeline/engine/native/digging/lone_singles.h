// Places the singles of one puzzle whose solution is known.
#pragma once

#include <span>

#include "plan.h"
#include "singles_batch.h"

namespace press {

// With the solution known, the only question for each cell is whether its digit has a rival.
class LoneSingles {
 public:
  LoneSingles(const Layout& layout, const DigPlan& plan)
      : layout_(layout), homes_(plan.homes(layout)) {}

  // Removes from the full grid each orbit whose loss leaves a puzzle that the given singles finish,
  // and returns the blanks. Once singles have put an orbit back, the rest follows as it did before.
  CellSet dig(DigPlan& plan, Singles singles) const {
    CellSet blanks;
    for (const Orbit& orbit : std::span(plan.orbits).first(plan.orbit_count)) {
      const CellSet cells = orbit.cell_set();
      if (!plan.can_spare(orbit) || !(left_of(blanks | cells, cells, singles) & cells).empty())
        continue;
      blanks = blanks | cells;
      plan.remove(orbit);
    }
    return blanks;
  }

  // Places singles until they run out or the `wanted` cells are filled, and returns the open cells.
  CellSet left_of(CellSet open, const CellSet& wanted, Singles singles) const {
    ByDigit barred{}, rivals_before = homes_;
    const auto place = [&](int cell, int digit) {
      barred[digit] = barred[digit] | layout_.peer_set[cell];
      open.remove(cell);
    };
    for (int digit = 0; digit < layout_.size; ++digit) {
      for (int cell : homes_[digit] - open) place(cell, digit);
    }
    while (!(open & wanted).empty()) {
      const CellSet before = open;
      for (int digit = 0; digit < layout_.size; ++digit) {
        const CellSet rivals = open - barred[digit] - homes_[digit];
        if (rivals == rivals_before[digit]) continue;
        rivals_before[digit] = rivals;
        for (int cell : homes_[digit] & open) {
          if (is_hidden(cell, rivals, singles)) place(cell, digit);
        }
      }
      if (open != before) continue;
      if (singles != Singles::kAll) break;
      CellSet naked = open;
      for (int digit = 0; digit < layout_.size; ++digit)
        naked = naked & (barred[digit] | homes_[digit]);
      if (naked.empty()) break;
      for (int digit = 0; digit < layout_.size; ++digit) {
        for (int cell : naked& homes_[digit]) place(cell, digit);
      }
    }
    return open;
  }

 private:
  using ByDigit = std::array<CellSet, kMaxSize>;

  bool is_hidden(int cell, const CellSet& rivals, Singles singles) const {
    for (Seat seat : layout_.seats[cell]) {
      if ((rivals & layout_.units[seat.unit].cell_set).empty()) return true;
      if (singles == Singles::kInBoxes) break;
    }
    return false;
  }

  const Layout& layout_;
  ByDigit homes_;
};

}  // namespace press

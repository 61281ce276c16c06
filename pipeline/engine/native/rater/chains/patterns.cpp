#include "patterns.h"

#include "../techniques/crossings.h"
#include "../techniques/locked_sets.h"

namespace press {
namespace {

// The candidates for certain digits in certain cells.
struct CandidateGroup {
  CellSet cells;
  Mask digits;
};

class PatternSearch {
 public:
  PatternSearch(const Board& original, const Board& board)
      : original_(original), board_(board), layout_(board.layout()) {}

  std::vector<Pattern> find_simplest() {
    intersections();
    if (found_.empty()) hidden_pairs();
    if (found_.empty()) naked_pairs();
    for (int grid = 0; grid < layout_.grid_count && found_.empty(); ++grid) {
      x_wings(layout_.first_column(grid), layout_.first_row(grid));
      x_wings(layout_.first_row(grid), layout_.first_column(grid));
    }
    return std::move(found_);
  }

 private:
  void intersections() {
    for (const Crossing& crossing : layout_.crossings) {
      for (int digit : Members(locked_digits(board_, crossing))) {
        const CellSet vacated =
            layout_.units[crossing.source].cell_set - layout_.units[crossing.target].cell_set;
        add(is_pointing(layout_, crossing) ? Technique::kPointing : Technique::kClaiming,
            crossing.source, {vacated, bit(digit)},
            {rest_of_target(layout_, crossing), bit(digit)});
      }
    }
  }

  void hidden_pairs() {
    for (int index = 0; index < layout_.unit_count; ++index) {
      if (count(board_.open_positions(index)) <= 4) continue;
      const Unit& unit = layout_.units[index];
      each_pair(board_.places(index), [&](Mask digits, Mask positions) {
        const CellSet pair = unit.cells_at(positions);
        add(Technique::kHiddenPair, index, {unit.cell_set - pair, digits}, {pair, Mask(~digits)});
      });
    }
  }

  void naked_pairs() {
    for (int index = 0; index < layout_.unit_count; ++index) {
      if (count(board_.open_positions(index)) < 4) continue;
      const Unit& unit = layout_.units[index];
      each_pair(digits_by_position(board_, index), [&](Mask positions, Mask digits) {
        const CellSet pair = unit.cells_at(positions);
        add(Technique::kNakedPair, index, {pair, Mask(~digits)}, {unit.cell_set - pair, digits});
      });
    }
  }

  void x_wings(int bases, int covers) {
    for (int digit = 0; digit < layout_.size; ++digit) {
      each_pair(places_by_line(board_, bases, digit), [&](Mask lines, Mask crossed) {
        const CellSet base = cells_of_lines(layout_, bases, lines);
        const CellSet cover = cells_of_lines(layout_, covers, crossed);
        add(Technique::kXWing, -1, {base - cover, bit(digit)}, {cover - base, bit(digit)});
      });
    }
  }

  template <class Visit>
  void each_pair(const Options& options, Visit visit) {
    any_locked_set(options, 2, [&](Mask members, Mask covered) {
      visit(members, covered);
      return false;
    });
  }

  // Records a pattern that exists because the candidates in `vacated` are gone, and that removes
  // those in `cleared`.
  void add(Technique technique, int unit, const CandidateGroup& vacated,
           const CandidateGroup& cleared) {
    Pattern pattern{technique, unit, candidates_in(board_, cleared), {}};
    if (pattern.removals.empty()) return;
    pattern.causes = candidates_in(original_, vacated);
    if (!pattern.causes.empty()) found_.push_back(std::move(pattern));
  }

  static std::vector<Candidate> candidates_in(const Board& board, const CandidateGroup& group) {
    std::vector<Candidate> candidates;
    for (int cell : group.cells) {
      for (int digit : Members(board.candidates(cell) & group.digits)) {
        candidates.push_back({cell, digit});
      }
    }
    return candidates;
  }

  const Board& original_;
  const Board& board_;
  const Layout& layout_;
  std::vector<Pattern> found_;
};

}  // namespace

std::vector<Pattern> new_patterns(const Board& original, const Board& board) {
  return PatternSearch(original, board).find_simplest();
}

}  // namespace press

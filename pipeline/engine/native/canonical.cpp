// Finds the canonical form by colour refinement, as graph labelling does.
//
// Every row, column and digit gets a colour: a hash of the clues on it and, round by round, of the
// colours of what those clues touch. A colour does not depend on where a line stands, so sorting
// lines by colour undoes any disguise. Where lines tie, as all do in a full grid, each in turn is
// singled out and refinement goes on; the least of the resulting grids wins. The result is always a
// real rearrangement of the puzzle, so different puzzles never share a form.
//
// A puzzle with many symmetries has as many branches that end alike: millions, for one full row of
// a 16x16 grid. When a branch ends just as an earlier one did, everything beneath the point where
// they part is a mirror of what has been seen, and is skipped. The same grid still wins.
//
// A layout with further rules allows so few rearrangements that it lists them, and all are tried.
// For a jigsaw, the least regions win, and the clues only break a tie.
#include "canonical.h"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "random.h"

namespace press {
namespace {

constexpr int kRounds = 3;
constexpr int kMostRefinements = 200'000;

using Colours = std::array<uint64_t, kMaxLines>;
using Order = std::array<int, std::max(kMaxLines, 16)>;
using LineSet = uint64_t;
using Path = std::vector<int>;  // It lists the lines that have been singled out.

struct Colouring {
  std::array<Colours, 2> lines{};
  Colours digits{};
};

struct Clue {
  std::array<uint8_t, 2> line;
  uint8_t digit;
};

struct Tie {
  Axis axis = kRows;
  LineSet lines = 0;
  uint64_t colour = 0;
};

// Rearranges the cells, names the digits in order of appearance, and keeps the least such grid.
template <class Source>
void keep_if_least(const Layout& layout, Grid puzzle, CanonicalForm& best, Source source_of) {
  CanonicalForm form;
  form.cell_count = layout.cell_count;
  std::array<char, 128> relabelled{};
  relabelled[kBlank] = kBlank;
  int labels = 0;
  const auto label = [&](char symbol) {
    if (!relabelled[symbol]) {
      form.original_digit[labels] = digit_of(symbol);
      relabelled[symbol] = symbol_of(labels++);
    }
    return relabelled[symbol];
  };
  bool is_less = best.cell_count == 0;
  for (int at = 0; at < layout.cell_count; ++at) {
    form.original_cell[at] = source_of(at);
    form.text[at] = label(puzzle[form.original_cell[at]]);
    if (!is_less && form.text[at] > best.text[at]) return;
    is_less |= form.text[at] < best.text[at];
  }
  // The digits that appear in no clue take the remaining labels.
  for (int digit = 0; digit < layout.size; ++digit) label(symbol_of(digit));
  if (is_less) best = form;
}

template <class Cells>
std::string moved_regions(std::string_view regions, const Cells& cells) {
  std::string moved(regions);
  std::array<char, 256> relabelled{};
  char labels = '0';
  for (size_t place = 0; place < moved.size(); ++place) {
    char& label = relabelled[static_cast<uint8_t>(regions[cells[place]])];
    moved[place] = label = label ? label : ++labels;
  }
  return moved;
}

class Labeller {
 public:
  Labeller(const Layout& layout, Grid puzzle, const Rearrangement& cells, CanonicalForm& best)
      : layout_(layout),
        puzzle_(puzzle),
        size_(layout.line_count),
        group_size_{layout.box_height, layout.box_width},
        best_(best) {
    for (int place = 0; place < layout.cell_count; ++place) {
      const uint8_t row = line_of(kRows, place), column = line_of(kColumns, place);
      const char symbol = puzzle[cell_at_[row][column] = cells[place]];
      clues_[clue_count_] = {{row, column}, static_cast<uint8_t>(digit_of(symbol))};
      clue_count_ += symbol != kBlank;
    }
    for (int i = 0; i < clue_count_; ++i) {
      for (Axis axis : {kRows, kColumns}) occupied_[axis] |= LineSet{1} << clues_[i].line[axis];
    }
  }

  // Lines start with the colour of their family, since no disguise takes them out of it.
  void run() {
    Colouring start;
    for (Axis axis : {kRows, kColumns}) {
      for (int line = 0; line < size_; ++line) {
        start.lines[axis][line] = scramble(family_of(line / group_size_[axis]));
      }
    }
    search(start);
  }

 private:
  int line_of(Axis axis, int place) const { return layout_.lines.of_cell[axis][place]; }
  int family_of(int group) const { return layout_.lines.family_of_group[group]; }

  // Returns the depth at which the search goes on, which is less than the present one after a skip.
  size_t search(Colouring colouring) {
    if (++refinements_ > kMostRefinements)
      throw std::overflow_error("the search for a canonical form is too long");
    for (int round = 0; round < kRounds; ++round) refine(colouring);
    const Tie tie = widest_tie(colouring);
    const size_t depth = path_.size();
    if (!tie.lines) {
      offer(colouring, best_);
      return depth ? depth_after_end(colouring) : 0;
    }
    for (int line : Members(tie.lines)) {
      Colouring branch = colouring;
      branch.lines[tie.axis][line] += 1;
      path_.push_back(line);
      const size_t next_depth = search(branch);
      path_.pop_back();
      if (next_depth < depth) return next_depth;
    }
    return depth;
  }

  void refine(Colouring& colouring) const {
    Colouring sums = colouring;
    for (int i = 0; i < clue_count_; ++i) {
      const auto& [line, digit] = clues_[i];
      const uint64_t colour =
          scramble(1 + 3 * colouring.lines[kRows][line[kRows]] +
                   5 * colouring.lines[kColumns][line[kColumns]] + 7 * colouring.digits[digit]);
      sums.lines[kRows][line[kRows]] += colour;
      sums.lines[kColumns][line[kColumns]] += std::rotl(colour, 21);
      sums.digits[digit] += std::rotl(colour, 42);
    }
    colouring.digits = sums.digits;
    for (Axis axis : {kRows, kColumns}) {
      for (int first = 0; first < size_; first += group_size_[axis]) {
        const int end = first + group_size_[axis];
        uint64_t group = 0;
        for (int line = first; line < end; ++line) group += scramble(sums.lines[axis][line]);
        for (int line = first; line < end; ++line) {
          colouring.lines[axis][line] = sums.lines[axis][line] + group;
        }
      }
    }
  }

  bool has_tie(const Colours& colours) const {
    bool found = false;
    for (int line = 1; line < size_; ++line) {
      for (int other = 0; other < line; ++other) found |= colours[other] == colours[line];
    }
    return found;
  }

  // Empty lines never count as tied: any order of them gives the same grid.
  Tie widest_tie(const Colouring& colouring) const {
    Tie widest;
    for (Axis axis : {kRows, kColumns}) {
      const Colours& colours = colouring.lines[axis];
      if (!has_tie(colours)) continue;
      for (int line : Members(occupied_[axis])) {
        LineSet alike = 0;
        for (int other = 0; other < size_; ++other) {
          alike |= LineSet{colours[other] == colours[line]} << other;
        }
        alike &= occupied_[axis];
        if (std::has_single_bit(alike)) continue;
        const int lead = count_word(alike) - count_word(widest.lines);
        if (lead > 0 || (lead == 0 && axis == widest.axis && colours[line] < widest.colour)) {
          widest = {axis, alike, colours[line]};
        }
      }
    }
    return widest;
  }

  // Sorts lines by colour within their band or stack, with empty ones last, and then sorts the
  // bands or stacks of each family by their first line.
  Order sorted_lines(const Colouring& colouring, Axis axis) const {
    Colours keys;
    for (int line = 0; line < size_; ++line) {
      keys[line] = occupied_[axis] >> line & 1 ? colouring.lines[axis][line] : UINT64_MAX;
    }
    // Each goes to the place after those that come before it. Unlike a sort, this needs no branch.
    const int width = group_size_[axis], group_count = size_ / width;
    Order lines, order;
    for (int first = 0; first < size_; first += width) {
      for (int line = first; line < first + width; ++line) {
        int place = first;
        for (int other = first; other < first + width; ++other) {
          place += (keys[other] < keys[line]) | ((keys[other] == keys[line]) & (other < line));
        }
        lines[place] = line;
      }
    }
    for (int group = 0; group < group_count; ++group) {
      const uint64_t key = keys[lines[group * width]];
      int place = 0;
      for (int other = 0; other < group_count; ++other) {
        const uint64_t rival = keys[lines[other * width]];
        const bool is_before = (rival < key) | ((rival == key) & (other < group));
        place +=
            family_of(other) == family_of(group) ? is_before : family_of(other) < family_of(group);
      }
      for (int i = 0; i < width; ++i) order[place * width + i] = lines[group * width + i];
    }
    return order;
  }

  void offer(const Colouring& colouring, CanonicalForm& best) const {
    const Order rows = sorted_lines(colouring, kRows), columns = sorted_lines(colouring, kColumns);
    keep_if_least(layout_, puzzle_, best, [&](int place) {
      return cell_at_[rows[line_of(kRows, place)]][columns[line_of(kColumns, place)]];
    });
  }

  // Two branches end alike if they give the same grid, with the same colours on its lines.
  size_t depth_after_end(const Colouring& colouring) {
    CanonicalForm form{};
    offer(colouring, form);
    uint64_t ending = 0;
    for (char symbol : form.grid()) ending = scramble(ending + symbol);
    for (Axis axis : {kRows, kColumns}) {
      for (uint64_t colour : colouring.lines[axis]) ending += scramble(colour + axis);
    }
    const Path& earlier = endings_.try_emplace(ending, path_).first->second;
    return std::ranges::mismatch(path_, earlier).in1 - path_.begin();
  }

  const Layout& layout_;
  Grid puzzle_;
  int size_;
  std::array<int, 2> group_size_;
  std::array<std::array<CellNumber, kMaxLines>, kMaxLines> cell_at_;
  std::array<Clue, kMaxCells> clues_;
  int clue_count_ = 0;
  std::array<LineSet, 2> occupied_{};
  CanonicalForm& best_;
  Path path_;
  std::unordered_map<uint64_t, Path> endings_;
  int refinements_ = 0;
};

}  // namespace

CanonicalForm canonical_form(const Layout& layout, Grid puzzle, std::string_view regions,
                             Disguises disguises) {
  std::span<const Rearrangement> rearrangements = layout.rearrangements;
  if (disguises == Disguises::kKeepingUnits)
    rearrangements = rearrangements.first(layout.keeping_units);
  const bool lines_move = layout.has_plain_boxes() || layout.structure == Structure::kSamurai;
  CanonicalForm best{};
  std::string least_regions;
  for (const Rearrangement& cells : rearrangements) {
    if (!regions.empty()) {
      std::string moved = moved_regions(regions, cells);
      if (best.cell_count && moved > least_regions) continue;
      if (moved != least_regions) best.cell_count = 0;
      least_regions = std::move(moved);
    }
    if (lines_move) {
      Labeller(layout, puzzle, cells, best).run();
    } else {
      keep_if_least(layout, puzzle, best, [&](int place) { return cells[place]; });
    }
  }
  return best;
}

std::string canonical_regions(const CanonicalForm& form, std::string_view regions) {
  return moved_regions(regions, form.original_cell);
}

}  // namespace press

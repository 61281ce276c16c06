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
#include "canonical.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "random.h"

namespace press {
namespace {

constexpr int kRounds = 3;
constexpr int kMostRefinements = 200'000;

using Colours = std::array<uint64_t, kMaxSize>;
using Order = std::array<int, 16>;
using Path = std::vector<int>;  // It lists the lines that have been singled out.

enum Axis { kRows, kColumns };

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
  Mask lines = 0;
  uint64_t colour = 0;
};

// Rearranges the cells, names the digits in order of appearance, and keeps the least such grid.
template <class Source>
void keep_if_least(Grid puzzle, int size, CanonicalForm& best, Source source_of) {
  CanonicalForm form;
  form.cell_count = 0;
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
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) {
      const int at = form.cell_count++;
      form.original_cell[at] = source_of(row, column);
      form.text[at] = label(puzzle[form.original_cell[at]]);
      if (!is_less && form.text[at] > best.text[at]) return;
      is_less |= form.text[at] < best.text[at];
    }
  }
  // The digits that appear in no clue take the remaining labels.
  for (int digit = 0; digit < size; ++digit) label(symbol_of(digit));
  if (is_less) best = form;
}

// A layout that lists no rearrangements allows only the renaming of digits.
void try_rearrangements(const Layout& layout, Grid puzzle, CanonicalForm& best) {
  const int size = layout.size;
  if (layout.rearrangements.empty()) {
    keep_if_least(puzzle, size, best, [&](int row, int column) { return row * size + column; });
  }
  for (const Rearrangement& cells : layout.rearrangements) {
    keep_if_least(puzzle, size, best,
                  [&](int row, int column) { return cells[row * size + column]; });
  }
}

class Labeller {
 public:
  Labeller(const Layout& layout, Grid puzzle, bool transposed, CanonicalForm& best)
      : puzzle_(puzzle),
        size_(layout.size),
        group_size_{layout.box_height, layout.box_width},
        stride_{transposed ? 1 : size_, transposed ? size_ : 1},
        best_(best) {
    for (uint8_t row = 0; row < size_; ++row) {
      for (uint8_t column = 0; column < size_; ++column) {
        const char symbol = puzzle[cell_at(row, column)];
        clues_[clue_count_] = {{row, column}, static_cast<uint8_t>(digit_of(symbol))};
        clue_count_ += symbol != kBlank;
      }
    }
    for (int i = 0; i < clue_count_; ++i) {
      for (Axis axis : {kRows, kColumns}) occupied_[axis] |= bit(clues_[i].line[axis]);
    }
  }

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

 private:
  int cell_at(int row, int column) const {
    return row * stride_[kRows] + column * stride_[kColumns];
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

  // Empty lines never count as tied: any order of them gives the same grid.
  Tie widest_tie(const Colouring& colouring) const {
    Tie widest;
    for (Axis axis : {kRows, kColumns}) {
      const Colours& colours = colouring.lines[axis];
      for (int line : Members(occupied_[axis])) {
        Mask alike = 0;
        for (int other = 0; other < size_; ++other) {
          alike |= (colours[other] == colours[line]) << other;
        }
        alike &= occupied_[axis];
        if (is_single(alike)) continue;
        const int lead = count(alike) - count(widest.lines);
        if (lead > 0 || (lead == 0 && axis == widest.axis && colours[line] < widest.colour)) {
          widest = {axis, alike, colours[line]};
        }
      }
    }
    return widest;
  }

  // Sorts lines by colour within their band or stack, with empty ones last, and then sorts the
  // bands or stacks by their first line.
  Order sorted_lines(const Colouring& colouring, Axis axis) const {
    const auto key = [&](int line) {
      return has(occupied_[axis], line) ? colouring.lines[axis][line] : UINT64_MAX;
    };
    const int width = group_size_[axis], group_count = size_ / width;
    Order lines, groups, order;
    std::iota(lines.begin(), lines.end(), 0);
    std::iota(groups.begin(), groups.end(), 0);
    for (int first = 0; first < size_; first += width) {
      std::sort(lines.begin() + first, lines.begin() + first + width,
                [&](int a, int b) { return std::pair(key(a), a) < std::pair(key(b), b); });
    }
    std::sort(groups.begin(), groups.begin() + group_count, [&](int a, int b) {
      return std::pair(key(lines[a * width]), a) < std::pair(key(lines[b * width]), b);
    });
    for (int group = 0; group < group_count; ++group) {
      std::copy_n(&lines[groups[group] * width], width, &order[group * width]);
    }
    return order;
  }

  void offer(const Colouring& colouring, CanonicalForm& best) const {
    const Order rows = sorted_lines(colouring, kRows), columns = sorted_lines(colouring, kColumns);
    keep_if_least(puzzle_, size_, best,
                  [&](int row, int column) { return cell_at(rows[row], columns[column]); });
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

  Grid puzzle_;
  int size_;
  std::array<int, 2> group_size_, stride_;
  std::array<Clue, kMaxCells> clues_;
  int clue_count_ = 0;
  std::array<Mask, 2> occupied_{};
  CanonicalForm& best_;
  Path path_;
  std::unordered_map<uint64_t, Path> endings_;
  int refinements_ = 0;
};

}  // namespace

CanonicalForm canonical_form(const Layout& layout, Grid puzzle) {
  CanonicalForm best{};
  if (layout.structure == Structure::kOther) {
    try_rearrangements(layout, puzzle, best);
    return best;
  }
  Labeller(layout, puzzle, false, best).search({});
  if (layout.box_height == layout.box_width) Labeller(layout, puzzle, true, best).search({});
  return best;
}

}  // namespace press

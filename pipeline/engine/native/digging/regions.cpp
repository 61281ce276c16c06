// The regions start as the boxes. Two neighbours then exchange a cell, again and again, as long as
// both stay connected. The images of the two under the symmetry make the same exchange.
#include "regions.h"

#include <algorithm>
#include <array>

#include "../bits.h"

namespace press {
namespace {

constexpr int kSide = 9, kCells = kSide * kSide;
constexpr int kFewestMoved = 20;  // At least so many cells lie outside their region's main box.
constexpr int kLongestRun = 6;    // A region has no more cells than this in one row or column.
constexpr int kFewestExchanges = 50, kMostAttempts = 2000;

// A set of cells, in which a shift moves every cell to a neighbour.
using Shape = unsigned __int128;

constexpr Shape shape_of(int cell) { return Shape{1} << cell; }
constexpr Shape rectangle(int top, int left, int height, int width) {
  Shape cells = 0;
  for (int row = top; row < top + height; ++row) {
    cells |= (shape_of(width) - 1) << (row * kSide + left);
  }
  return cells;
}
constexpr Shape kAll = rectangle(0, 0, kSide, kSide), kFirstColumn = rectangle(0, 0, kSide, 1);
constexpr Shape kFirstRow = rectangle(0, 0, 1, kSide), kFirstBox = rectangle(0, 0, 3, 3);

constexpr int box_of(int cell) { return cell / 27 * 3 + cell % kSide / 3; }
constexpr Shape box_shape(int box) { return kFirstBox << (box / 3 * 27 + box % 3 * 3); }

int area(Shape cells) { return count_word(uint64_t(cells)) + count_word(uint64_t(cells >> 64)); }

int random_cell(Shape cells, Random& random) {
  const int rank = random.below(area(cells)), low = count_word(uint64_t(cells));
  return rank < low ? member_at(uint64_t(cells), rank) : 64 + member_at(cells >> 64, rank - low);
}

Shape with_neighbours(Shape cells) {
  const Shape sideways = (cells << 1 & ~kFirstColumn) | (cells & ~kFirstColumn) >> 1;
  return (cells | sideways | cells << kSide | cells >> kSide) & kAll;
}

bool is_connected(Shape cells) {
  Shape reached = cells & -cells, before = 0;
  while (reached != before) reached = with_neighbours(before = reached) & cells;
  return reached == cells;
}

bool has_long_run(Shape cells) {
  for (int line = 0; line < kSide; ++line) {
    if (area(cells & kFirstRow << line * kSide) > kLongestRun) return true;
    if (area(cells & kFirstColumn << line) > kLongestRun) return true;
  }
  return false;
}

bool is_square(Shape cells) { return cells == (cells & -cells) * kFirstBox; }

class Regions {
 public:
  Regions(const std::vector<std::vector<int>>& orbits, Random& random) : random_(random) {
    for (int cell = 0; cell < kCells; ++cell) {
      image_[cell] = cell;
      shapes_[region_of_[cell] = box_of(cell)] |= shape_of(cell);
    }
    for (const std::vector<int>& orbit : orbits) {
      for (size_t i = 0; i < orbit.size(); ++i) image_[orbit[i]] = orbit[(i + 1) % orbit.size()];
    }
    for (int cell = 0; cell < kCells; ++cell) region_image_[box_of(cell)] = box_of(image_[cell]);
  }

  bool wander() {
    for (int attempt = 0, exchanges = 0; attempt < kMostAttempts; ++attempt) {
      if (try_exchange() && ++exchanges >= kFewestExchanges && is_shapely()) return true;
    }
    return false;
  }

  std::string text() const {
    std::string symbols;
    std::array<char, kSide> symbol_for{};
    char last = '0';
    for (int region : region_of_) {
      symbols += symbol_for[region] ? symbol_for[region] : symbol_for[region] = ++last;
    }
    return symbols;
  }

 private:
  using Shapes = std::array<Shape, kSide>;

  bool is_shapely() const {
    int moved = kCells;
    for (Shape shape : shapes_) {
      if (is_square(shape) || has_long_run(shape)) return false;
      int in_main_box = 0;
      for (int box = 0; box < kSide; ++box) {
        in_main_box = std::max(in_main_box, area(shape & box_shape(box)));
      }
      moved -= in_main_box;
    }
    return moved >= kFewestMoved;
  }

  // Gives a cell to a region, and each image of the cell to the matching image of the region.
  void give(Shapes& shapes, int cell, int region) const {
    const int first_cell = cell, first_region = region;
    do {
      shapes[region_of_[cell]] &= ~shape_of(cell);
      shapes[region] |= shape_of(cell);
      cell = image_[cell];
      region = region_image_[region];
    } while (cell != first_cell || region != first_region);
  }

  bool try_exchange() {
    const int one = random_.below(kSide);
    const int taken = random_cell(with_neighbours(shapes_[one]) & ~shapes_[one], random_);
    const int other = region_of_[taken];
    const Shape offered = shapes_[one] & with_neighbours(shapes_[other] ^ shape_of(taken));
    if (!offered) return false;
    Shapes shapes = shapes_;
    give(shapes, taken, one);
    give(shapes, random_cell(offered, random_), other);
    if (!is_connected(shapes[one]) || !is_connected(shapes[other])) return false;
    // A cell on an axis of the symmetry may have gone to two regions, and then the sizes are off.
    Shape covered = 0;
    for (int region = 0; region < kSide; ++region) {
      if (area(shapes[region]) != kSide) return false;
      covered |= shapes[region];
    }
    if (covered != kAll) return false;
    for (int region = 0; region < kSide; ++region) {
      for (Shape gained = shapes[region] & ~shapes_[region]; gained; gained &= gained - 1) {
        region_of_[area((gained & -gained) - 1)] = region;
      }
    }
    shapes_ = shapes;
    return true;
  }

  Random& random_;
  std::array<int, kCells> image_, region_of_;
  std::array<int, kSide> region_image_;
  Shapes shapes_{};
};

}  // namespace

std::string random_regions(const std::vector<std::vector<int>>& orbits, Random& random) {
  Regions regions(orbits, random);
  return regions.wander() ? regions.text() : "";
}

}  // namespace press

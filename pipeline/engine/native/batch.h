// Puzzles of one kind that lie back to back in one string.
#pragma once

#include <memory>

#include "grid.h"

namespace press {

struct Batch {
  const Layout& layout;
  std::string_view grids;
  std::string_view regions = {};  // Only jigsaws have these, which lie back to back as well.

  size_t size() const { return grids.size() / layout.cell_count; }
  Grid grid(size_t index) const { return part(grids, index); }
  std::string_view regions_of(size_t index) const {
    return regions.empty() ? regions : part(regions, index);
  }

  // Calls `visit(layout, index)` for each puzzle, with the layout whose rules it must keep.
  template <class Visit>
  void for_each(Visit visit) const {
    const auto own = regions.empty() ? nullptr : std::make_unique<Layout>(layout);
    for (size_t index = 0; index < size(); ++index) {
      if (own) own->set_regions(regions_of(index));
      visit(own ? *own : layout, index);
    }
  }

 private:
  std::string_view part(std::string_view all, size_t index) const {
    return all.substr(index * layout.cell_count, layout.cell_count);
  }
};

}  // namespace press

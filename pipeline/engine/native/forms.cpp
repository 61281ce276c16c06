#include "forms.h"

#include <stdexcept>

namespace press {
namespace {

bool solves(const Layout& layout, Grid solution, Grid puzzle) {
  uint8_t differs = 0;
  for (int cell = 0; cell < layout.cell_count; ++cell) {
    differs |= (puzzle[cell] != kBlank) & (puzzle[cell] != solution[cell]);
  }
  Mask everywhere = layout.all_digits;
  for (int unit = 0; unit < layout.unit_count; ++unit) {
    Mask digits = 0;
    for (int i = 0; i < layout.size; ++i)
      digits |= kBitOfSymbol[solution[layout.units[unit].cells[i]]];
    everywhere &= digits;
  }
  return !differs && everywhere == layout.all_digits;
}

}  // namespace

void add_id_form(const CanonicalForm& form, std::string_view regions, std::string& lines) {
  lines += form.grid();
  if (!regions.empty()) lines += ':' + canonical_regions(form, regions);
  lines += '\n';
}

std::string rated_forms(const Batch& puzzles, const Batch& solutions, std::string& for_ids) {
  const Layout& layout = puzzles.layout;
  std::string forms;
  for (size_t index = 0; index < puzzles.size(); ++index) {
    const Grid puzzle = puzzles.grid(index), solution = solutions.grid(index);
    const std::string_view regions = puzzles.regions_of(index);
    CanonicalForm form = canonical_form(layout, puzzle, regions, Disguises::kAll);
    add_id_form(form, regions, for_ids);
    if (layout.keeping_units < std::ssize(layout.rearrangements)) {
      form = canonical_form(layout, puzzle, regions, Disguises::kKeepingUnits);
    }
    forms += form.grid();
    std::array<char, 128> renamed{};
    renamed[kBlank] = kBlank;
    for (int digit = 0; digit < layout.size; ++digit) {
      renamed[symbol_of(form.original_digit[digit])] = symbol_of(digit);
    }
    std::array<char, kMaxCells> moved;
    for (int cell = 0; cell < layout.cell_count; ++cell)
      moved[cell] = renamed[solution[form.original_cell[cell]]];
    forms.append(moved.data(), layout.cell_count);
    if (!regions.empty()) forms += canonical_regions(form, regions);
  }
  return forms;
}

std::vector<PathSummary> summarise_forms(const Layout& layout, std::string_view forms, int ceiling,
                                         bool with_effort) {
  const auto own =
      layout.structure == Structure::kJigsaw ? std::make_unique<Layout>(layout) : nullptr;
  const Batch grids{layout, forms};
  const size_t parts = own ? 3 : 2;
  if (grids.size() % parts) throw std::invalid_argument("not a whole number of rated forms");
  std::vector<PathSummary> summaries;
  for (size_t first = 0; first < grids.size(); first += parts) {
    if (own) own->set_regions(grids.grid(first + 2));
    const Layout& rules = own ? *own : layout;
    const Grid puzzle = grids.grid(first), solution = grids.grid(first + 1);
    if (!solves(rules, solution, puzzle))
      throw std::invalid_argument("only proper puzzles are rated");
    summaries.push_back(summarise_path(rules, puzzle, solution, ceiling, with_effort));
  }
  return summaries;
}

}  // namespace press

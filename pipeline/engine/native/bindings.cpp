// This is the Python module. Every call takes a batch of grids, back to back, checks it, and does
// its work with the GIL released.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>

#include "canonical.h"
#include "digging/steering.h"
#include "rater/ladder.h"
#include "solving.h"

namespace nb = nanobind;

namespace press {
namespace {

std::string_view checked_grids(const Layout& layout, const nb::bytes& bytes) {
  const std::string_view text(bytes.c_str(), bytes.size());
  const uint8_t numerals = std::min(layout.size, 9), letters = layout.size - numerals;
  uint8_t stray = 0;
  for (char symbol : text) {
    stray |= (symbol != kBlank) & (uint8_t(symbol - '1') >= numerals) &
             (uint8_t(symbol - 'A') >= letters);
  }
  if (stray || text.size() % layout.cell_count) {
    throw std::invalid_argument("not a whole number of grids in the layout's symbols");
  }
  return text;
}

// Runs `work`, which returns a string, without the GIL.
template <class Work>
nb::bytes bytes_from(Work work) {
  std::string text;
  {
    nb::gil_scoped_release released;
    text = work();
  }
  return nb::bytes(text.data(), text.size());
}

bool runs_avx2_build() {
#ifdef PRESS_HAS_AVX2_BUILD
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

nb::bytes solve(const Layout& layout, const nb::bytes& grids, bool tuned) {
  const std::string_view puzzles = checked_grids(layout, grids);
  return bytes_from([&] { return as_lines(layout, solve_all(layout, tuned, puzzles)); });
}

using Orbits = std::vector<std::vector<int>>;

nb::bytes dig_draws(const Layout& layout, const Orbits& orbits, std::pair<int, int> stop,
                    uint64_t stream, uint64_t first, size_t count) {
  return bytes_from([&] {
    return dig_puzzles(layout, {orbits, stop.first, stop.second}, {stream, first, count});
  });
}

auto steer_draws(const Layout& layout, const Orbits& orbits, std::pair<int, int> stop,
                 std::tuple<int, int, int, int, int> limits, uint64_t stream, uint64_t first,
                 size_t count) {
  const auto [lowest, highest, ceiling, most_tries, most_clues] = limits;
  nb::gil_scoped_release released;
  return steer(layout, {orbits, stop.first, stop.second},
               {lowest, highest, ceiling, most_tries, most_clues}, {stream, first, count});
}

nb::bytes canonical_forms(const Layout& layout, const nb::bytes& grids) {
  const std::string_view puzzles = checked_grids(layout, grids);
  return bytes_from([&] {
    std::string forms;
    for (size_t at = 0; at < puzzles.size(); at += layout.cell_count) {
      forms += canonical_form(layout, puzzles.substr(at, layout.cell_count)).grid();
    }
    return forms;
  });
}

// The techniques assume one solution, so only proper puzzles may reach them.
void require_proper(const Layout& layout, std::string_view puzzles) {
  for (Status status : solve_all(layout, true, puzzles).statuses) {
    if (status != Status::kUnique) throw std::invalid_argument("only proper puzzles are rated");
  }
}

std::optional<int> number_of(std::optional<Technique> technique) {
  return technique ? std::optional(static_cast<int>(*technique)) : std::nullopt;
}

auto path_summaries(const Layout& layout, const nb::bytes& grids, int ceiling, bool with_effort) {
  const std::string_view puzzles = checked_grids(layout, grids);
  nb::gil_scoped_release released;
  require_proper(layout, puzzles);
  std::vector<std::tuple<int, bool, std::optional<int>, uint64_t, double, double>> rows;
  for (size_t at = 0; at < puzzles.size(); at += layout.cell_count) {
    const PathSummary found =
        summarise_path(layout, puzzles.substr(at, layout.cell_count), ceiling, with_effort);
    rows.emplace_back(found.rating, found.finished, number_of(found.hardest), found.techniques,
                      found.effort.scarcity, found.effort.stalls);
  }
  return rows;
}

std::vector<Step> steps(const Layout& layout, const nb::bytes& grid) {
  const Grid puzzle = checked_grids(layout, grid);
  if (std::ssize(puzzle) != layout.cell_count) throw std::invalid_argument("not one grid");
  nb::gil_scoped_release released;
  require_proper(layout, puzzle);
  return solution_path(layout, puzzle);
}

}  // namespace
}  // namespace press

// The extra macro makes the preprocessor expand PRESS_MODULE before nanobind uses it.
#define DEFINE_MODULE(name, variable) NB_MODULE(name, variable)

DEFINE_MODULE(PRESS_MODULE, module) {
  using namespace press;
  nb::class_<Layout>(module, "Layout")
      .def(nb::init<int, int, int, const std::vector<Layout::UnitSpec>&,
                    const std::vector<Rearrangement>&>())
      .def("solve", solve)
      .def("dig", dig_draws)
      .def("steer", steer_draws)
      .def("canonical_forms", canonical_forms)
      .def("path_summaries", path_summaries)
      .def("steps", steps);
  nb::class_<Candidate>(module, "Candidate")
      .def_ro("cell", &Candidate::cell)
      .def_ro("digit", &Candidate::digit);
  nb::class_<Link>(module, "Link")
      .def_ro("candidate", &Link::candidate)
      .def_ro("on", &Link::on)
      .def_ro("causes", &Link::causes)
      .def_ro("unit", &Link::unit)
      .def_prop_ro("pattern", [](const Link& link) { return number_of(link.pattern); });
  nb::class_<Step>(module, "Step")
      .def_prop_ro("technique", [](const Step& step) { return static_cast<int>(step.technique); })
      .def_ro("value", &Step::value)
      .def_ro("placement", &Step::placement)
      .def_ro("removals", &Step::removals)
      .def_ro("cells", &Step::cells)
      .def_ro("digits", &Step::digits)
      .def_ro("units", &Step::units)
      .def_ro("variant", &Step::variant)
      .def_ro("helpers", &Step::helpers)
      .def_ro("chains", &Step::chains);
  module.def("runs_avx2_build", runs_avx2_build);
}

// This is the Python module. Every call takes a batch of grids, back to back, checks it, and does
// its work with the GIL released.
#include "killer/bindings.h"

#include "canonical.h"
#include "digging/jigsaws.h"
#include "forms.h"
#include "python.h"
#include "solving.h"

namespace press {
namespace {

// The layout checks each jigsaw's regions when it takes them.
Batch checked_batch(const Layout& layout, const nb::bytes& grids, const nb::bytes& regions) {
  const Batch batch{layout, checked_grids(layout, grids), checked_grids(layout, regions)};
  if (regions.size() != (layout.structure == Structure::kJigsaw ? grids.size() : 0)) {
    throw std::invalid_argument("the kernel needs regions for each jigsaw, and for no other grid");
  }
  return batch;
}

// Lists the builds that this processor can run, fastest first.
std::vector<std::string> available_builds() {
#ifdef PRESS_HAS_X86_BUILDS
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    const bool has_avx512 =
        __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    if (has_avx512) return {"avx512", "avx2", "portable"};
    return {"avx2", "portable"};
  }
#endif
  return {"portable"};
}

nb::bytes solve(const Layout& layout, const nb::bytes& grids, const nb::bytes& regions,
                bool tuned) {
  const Batch batch = checked_batch(layout, grids, regions);
  return bytes_from([&] { return as_lines(layout, solve_all(batch, tuned)); });
}

nb::bytes dig_draws(const Layout& layout, const Orbits& orbits, std::pair<int, int> stop,
                    uint64_t stream, uint64_t first, size_t count) {
  return bytes_from([&] {
    return dig_puzzles(layout, {orbits, stop.first, stop.second}, {stream, first, count});
  });
}

auto steer_draws(const Layout& layout, const Orbits& orbits, const Orbits& region_orbits,
                 std::pair<int, int> stop, std::tuple<int, int, int, int, int> limits,
                 uint64_t stream, uint64_t first, size_t count) {
  const auto [lowest, highest, ceiling, most_tries, most_clues] = limits;
  const SteeringLimits steering{lowest, highest, ceiling, most_tries, most_clues};
  const ClueLimits clues{orbits, stop.first, stop.second};
  nb::gil_scoped_release released;
  if (layout.structure == Structure::kJigsaw) {
    return steer_jigsaws(layout, region_orbits, clues, steering, {stream, first, count});
  }
  return steer(layout, clues, steering, {stream, first, count});
}

// Returns a line for each puzzle.
nb::bytes canonical_forms(const Layout& layout, const nb::bytes& grids, const nb::bytes& regions) {
  const Batch batch = checked_batch(layout, grids, regions);
  return bytes_from([&] {
    std::string forms;
    for (size_t index = 0; index < batch.size(); ++index) {
      const std::string_view own = batch.regions_of(index);
      add_id_form(canonical_form(layout, batch.grid(index), own, Disguises::kAll), own, forms);
    }
    return forms;
  });
}

// Returns the same lines, and the rated forms of the puzzles and their solutions.
auto both_forms(const Layout& layout, const nb::bytes& grids, const nb::bytes& regions,
                const nb::bytes& solutions) {
  const Batch batch = checked_batch(layout, grids, regions);
  const Batch solved = checked_batch(layout, solutions, regions);
  if (solved.size() != batch.size()) throw std::invalid_argument("not a solution for all grids");
  std::string for_ids;
  const nb::bytes rated = bytes_from([&] { return rated_forms(batch, solved, for_ids); });
  return std::pair(nb::bytes(for_ids.data(), for_ids.size()), rated);
}

// The techniques assume one solution, so only proper puzzles may reach them.
Solved solve_proper(const Batch& batch) {
  Solved solved = solve_all(batch, true);
  for (Status status : solved.statuses) {
    if (status != Status::kUnique) throw std::invalid_argument("only proper puzzles are rated");
  }
  return solved;
}

using SummaryRow = std::tuple<int, bool, std::optional<int>, uint64_t, std::pair<double, double>>;

std::vector<SummaryRow> as_rows(const std::vector<PathSummary>& summaries) {
  std::vector<SummaryRow> rows;
  for (const auto& [rating, finished, hardest, techniques, effort] : summaries) {
    rows.emplace_back(rating, finished, number_of(hardest), techniques,
                      std::pair(effort.search, effort.stalls));
  }
  return rows;
}

auto path_summaries(const Layout& layout, const nb::bytes& grids, const nb::bytes& regions,
                    int ceiling, bool with_effort) {
  const Batch batch = checked_batch(layout, grids, regions);
  nb::gil_scoped_release released;
  std::string for_ids;
  const std::string forms = rated_forms(batch, {layout, solve_proper(batch).solutions}, for_ids);
  return as_rows(summarise_forms(layout, forms, ceiling, with_effort));
}

auto form_summaries(const Layout& layout, const nb::bytes& forms, int ceiling) {
  const std::string_view text = checked_grids(layout, forms);
  nb::gil_scoped_release released;
  return as_rows(summarise_forms(layout, text, ceiling, true));
}

std::vector<Step> steps(const Layout& layout, const nb::bytes& grid, const nb::bytes& regions) {
  const Batch batch = checked_batch(layout, grid, regions);
  if (batch.size() != 1) throw std::invalid_argument("not one grid");
  nb::gil_scoped_release released;
  solve_proper(batch);
  std::vector<Step> path;
  batch.for_each(
      [&](const Layout& own, size_t) { path = solution_path(own, batch.grids, batch.regions); });
  return path;
}

}  // namespace
}  // namespace press

// The extra macro makes the preprocessor expand PRESS_MODULE before nanobind uses it.
#define DEFINE_MODULE(name, variable) NB_MODULE(name, variable)

DEFINE_MODULE(PRESS_MODULE, module) {
  using namespace press;
  nb::class_<Layout>(module, "Layout")
      .def(nb::init<int, int, int, const std::vector<Layout::UnitSpec>&,
                    const std::vector<Rearrangement>&, const std::vector<Layout::ImpliedSpec>&>())
      .def("are_grids", are_grids)
      .def("solve", solve)
      .def("dig", dig_draws)
      .def("steer", steer_draws)
      .def("canonical_forms", canonical_forms)
      .def("both_forms", both_forms)
      .def("path_summaries", path_summaries)
      .def("form_summaries", form_summaries)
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
  module.def("available_builds", available_builds);
#ifdef PRESS_HAS_KILLERS
  killer::add_bindings(module);
#endif
}

// What every call from Python shares: the checking of its grids, and work without the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>

#include "rater/step.h"

namespace nb = nanobind;

namespace press {

inline bool are_grids(const Layout& layout, const nb::bytes& bytes) {
  const std::string_view text(bytes.c_str(), bytes.size());
  const uint8_t numerals = std::min(layout.size, 9), letters = layout.size - numerals;
  uint8_t stray = 0;
  for (char symbol : text) {
    stray |= (symbol != kBlank) & (uint8_t(symbol - '1') >= numerals) &
             (uint8_t(symbol - 'A') >= letters);
  }
  return !stray && text.size() % layout.cell_count == 0;
}

inline std::string_view checked_grids(const Layout& layout, const nb::bytes& bytes) {
  if (!are_grids(layout, bytes)) {
    throw std::invalid_argument("not a whole number of grids in the layout's symbols");
  }
  return {bytes.c_str(), bytes.size()};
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

inline std::optional<int> number_of(std::optional<Technique> technique) {
  return technique ? std::optional(static_cast<int>(*technique)) : std::nullopt;
}

}  // namespace press

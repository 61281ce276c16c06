// The hidden singles of a board: for each unit, the digits that have exactly one place in it.
#pragma once

#include <cstring>

#include "../bits.h"

namespace press {

// The masks are stored side by side, so that one 64-bit read counts four units.
class HiddenSingles {
 public:
  struct Single {
    int unit, digit;
  };

  Mask operator[](int unit) const { return masks_[unit]; }
  Mask& operator[](int unit) { return masks_[unit]; }

  int count_in_first(int units) const {
    int total = 0;
    for (int unit = 0; unit + 4 <= units; unit += 4) total += count_word(four_from(unit));
    return total + count_word(four_from(units / 4 * 4) & ((uint64_t{1} << units % 4 * 16) - 1));
  }

  // Returns the single that has `rank` others before it, in order of unit and then of digit. There
  // must be such a single in the first `units` units.
  Single at(int rank, int units) const {
    int first = 0, before = 0, passed = 0;
    for (int unit = 0; unit + 4 < units; unit += 4) {
      passed += count_word(four_from(unit));
      first += passed <= rank ? 4 : 0;
      before = passed <= rank ? passed : before;
    }
    const int index = member_at(four_from(first), rank - before);
    return {first + index / 16, index % 16};
  }

 private:
  static_assert(std::endian::native == std::endian::little);

  uint64_t four_from(int unit) const {
    uint64_t word;
    std::memcpy(&word, &masks_[unit], sizeof word);
    return word;
  }

  std::array<Mask, kMaxUnits / 4 * 4 + 4> masks_{};
};

}  // namespace press

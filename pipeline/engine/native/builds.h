// Which builds of the tuned code this processor can run.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tuned/tuned.h"

namespace press {

// Fastest first.
inline std::vector<std::pair<std::string, const TunedBuild*>> usable_builds() {
  std::vector<std::pair<std::string, const TunedBuild*>> builds;
#ifdef PRESS_HAS_AVX2_BUILD
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
    builds.emplace_back("avx2", &avx2::kBuild);
  }
#endif
  builds.emplace_back("portable", &portable::kBuild);
  return builds;
}

}  // namespace press

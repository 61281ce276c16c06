// Searches depth first in every lane at once. A lane that finishes is refilled immediately, so
// lanes never wait for each other. A `Work` decides what the searches are for, with two methods:
//
//   bool start(int lane, BandBoard&)   sets up the lane's next search, or returns false.
//   bool found(int lane, const Lanes&) takes a solution, and returns true to look for another.
#pragma once

#include "branching.h"
#include "lanes.h"

namespace press::tuned {

template <class Work>
class Search {
 public:
  explicit Search(Work& work) : work_(work) {}

  void run() {
    for (int lane = 0; lane < kLanes; ++lane) backtrack(lane);
    while (busy_) {
      lanes_.propagate();
      const uint32_t failed = busy_ & lanes_in(lanes_.failed);
      const uint32_t solved = busy_ & lanes_in(lanes_.solved) & ~failed;
      const uint32_t stalled = busy_ & lanes_in(lanes_.stalled) & ~failed & ~solved;
      for (uint32_t rest = solved; rest; rest &= rest - 1) {
        const int lane = __builtin_ctz(rest);
        if (!work_.found(lane, lanes_)) depth_[lane] = 0;
      }
      for (uint32_t rest = failed | solved; rest; rest &= rest - 1) backtrack(__builtin_ctz(rest));
      for (uint32_t rest = stalled; rest; rest &= rest - 1) branch(__builtin_ctz(rest));
    }
  }

 private:
  static uint32_t lanes_in(Words flags) {
    uint32_t lanes = 0;
    for (int lane = 0; lane < kLanes; ++lane) lanes |= flags[lane] & (1u << lane);
    return lanes;
  }

  // Takes up the lane's latest untried branch, or else its next search.
  void backtrack(int lane) {
    if (depth_[lane] > 0) {
      lanes_.load(lane, untried_[lane][--depth_[lane]]);
    } else if (work_.start(lane, untried_[lane][0])) {
      lanes_.load(lane, untried_[lane][0]);
    } else {
      busy_ &= ~(1u << lane);
    }
  }

  // The lane goes on with the guess true, and keeps for later a board on which it is false.
  void branch(int lane) {
    BandBoard& other = untried_[lane][depth_[lane]++];
    lanes_.save(lane, other);
    const uint32_t pairs[3] = {lanes_.pairs[0][lane], lanes_.pairs[1][lane], lanes_.pairs[2][lane]};
    const auto [digit, band, cell] = choose_guess(other, pairs);
    for (int rival = 0; rival < 9; ++rival) lanes_.places[rival][band][lane] &= ~cell;
    lanes_.places[digit][band][lane] |= cell;
    lanes_.settled[band][lane] |= cell;
    other.places[digit][band] &= ~cell;
    other.settled[band] |= cell & pairs[band];
  }

  Work& work_;
  Lanes lanes_{};
  uint32_t busy_ = (1u << kLanes) - 1;
  int depth_[kLanes] = {};
  BandBoard untried_[kLanes][81];  // Each guess settles a cell, so 81 levels are enough.
};

}  // namespace press::tuned

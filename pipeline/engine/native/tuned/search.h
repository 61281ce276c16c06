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
      const Outcome outcome = lanes_.propagate();
      const uint32_t ended = busy_ & (outcome.failed | outcome.solved);
      const uint32_t stalled = busy_ & outcome.stalled & ~ended;
      // The boards are saved well before they are read, since a vector read would wait for them.
      for (int lane : Members(stalled)) lanes_.save(lane, untried_[lane][depth_[lane]]);
      for (int lane : Members(ended & ~outcome.failed)) {
        if (!work_.found(lane, lanes_)) depth_[lane] = 0;
      }
      for (int lane : Members(ended)) backtrack(lane);
      for (int lane : Members(stalled)) branch(lane);
    }
  }

 private:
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

  // The lane goes on with the guess true, and keeps for later its saved board, on which the
  // guess is made false.
  void branch(int lane) {
    BandBoard& other = untried_[lane][depth_[lane]++];
    const auto [cell, digit] = choose_guess(other);
    lanes_.remove(lane, Place::of(cell, kDigits ^ digit));
    const Place guess = Place::of(cell, digit);
    other.words[guess.word] ^= guess.digits;
  }

  Work& work_;
  Lanes lanes_;
  uint32_t busy_ = (1u << kLanes) - 1;
  int depth_[kLanes] = {};
  BandBoard untried_[kLanes][81];  // Each guess settles a cell, so 81 levels are enough.
};

}  // namespace press::tuned

// Generates random numbers that are the same on every platform and standard library.
#pragma once

#include <cstdint>
#include <utility>

namespace press {

// This is the SplitMix64 finalizer, a bijection in which each input bit affects every output bit.
// Puzzle ids depend on it, so it must never change.
constexpr uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

class Random {
 public:
  // Each draw of a stream has a sequence of its own, so draws can be made in any order.
  Random(uint64_t stream, uint64_t draw) : state_(scramble(scramble(stream) + draw)) {}

  int below(int bound) {
    state_ += 0x9e3779b97f4a7c15;
    return static_cast<int>((scramble(state_) >> 32) * bound >> 32);
  }

  template <class Item>
  void shuffle(Item* items, int size) {
    for (int i = size - 1; i > 0; --i) std::swap(items[i], items[below(i + 1)]);
  }

 private:
  uint64_t state_;
};

}  // namespace press

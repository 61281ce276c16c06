// Holds small sets as bit masks.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "capacity.h"

namespace press {

// A set of digits, or of positions in a unit. Both count from 0.
using Mask = uint16_t;

constexpr Mask bit(int index) { return static_cast<Mask>(1u << index); }
constexpr bool has(unsigned mask, int index) { return (mask >> index) & 1; }
constexpr int lowest(unsigned mask) { return std::countr_zero(mask); }
constexpr unsigned without_lowest(unsigned mask) { return mask & (mask - 1); }
constexpr bool is_single(unsigned mask) { return (mask ^ (mask - 1)) > mask - 1; }
constexpr bool is_pair(unsigned mask) { return is_single(without_lowest(mask)); }

#if defined(__x86_64__) && !defined(__POPCNT__)
// Counts bits with a table, because baseline x86-64 has no instruction for it.
inline int count(Mask mask) {
  static constexpr auto kInByte = [] {
    std::array<uint8_t, 256> table{};
    for (unsigned byte = 0; byte < 256; ++byte) table[byte] = std::popcount(byte);
    return table;
  }();
  return kInByte[mask & 255] + kInByte[mask >> 8];
}
inline int count_word(uint64_t word) {
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}
#else
inline int count(Mask mask) { return std::popcount(mask); }
inline int count_word(uint64_t word) { return std::popcount(word); }
#endif

// Returns the member that has `rank` members below it.
inline int member_at(uint64_t mask, int rank) {
#ifdef __BMI2__
  mask = __builtin_ia32_pdep_di(uint64_t{1} << rank, mask);
#else
  for (; rank > 0; --rank) mask &= mask - 1;
#endif
  return std::countr_zero(mask);
}

// Iterates over a mask's members in rising order: `for (int digit : Members(candidates))`.
class Members {
 public:
  explicit Members(uint64_t mask) : rest_(mask) {}
  Members begin() const { return *this; }
  Members end() const { return Members(0); }
  int operator*() const { return std::countr_zero(rest_); }
  void operator++() { rest_ &= rest_ - 1; }
  bool operator!=(const Members& other) const { return rest_ != other.rest_; }

 private:
  uint64_t rest_;
};

// A set of numbers below a capacity, iterated in rising order.
template <int kCapacity>
class BitSet {
 public:
  void add(unsigned item) { words_[item / 64] |= uint64_t{1} << (item % 64); }
  void add_if(bool wanted, unsigned item) { words_[item / 64] |= uint64_t{wanted} << (item % 64); }
  // Adds the members of a mask, counted from `first`, which is a multiple of sixteen.
  void add_from(unsigned first, Mask items) {
    words_[first / 64] |= uint64_t{items} << (first % 64);
  }
  void remove(unsigned item) { words_[item / 64] &= ~(uint64_t{1} << (item % 64)); }
  bool has(unsigned item) const { return (words_[item / 64] >> (item % 64)) & 1; }
  bool empty() const {
    uint64_t any = 0;
    for (uint64_t word : words_) any |= word;
    return !any;
  }
  bool operator==(const BitSet& other) const { return (*this ^ other).empty(); }
  bool has_several() const {
    int words = 0;
    uint64_t beyond_first = 0;
    for (uint64_t word : words_) {
      words += word != 0;
      beyond_first |= word & (word - 1);
    }
    return (words > 1) | (beyond_first != 0);
  }
  int first() const { return *begin(); }

  int size() const {
    int total = 0;
    for (uint64_t word : words_) total += count_word(word);
    return total;
  }

  // Returns the member that has `rank` members below it.
  int at(int rank) const {
    int word = 0;
    while (rank >= count_word(words_[word])) rank -= count_word(words_[word++]);
    return word * 64 + member_at(words_[word], rank);
  }

  friend BitSet operator&(BitSet a, const BitSet& b) {
    for (int i = 0; i < kWords; ++i) a.words_[i] &= b.words_[i];
    return a;
  }
  friend BitSet operator|(BitSet a, const BitSet& b) {
    for (int i = 0; i < kWords; ++i) a.words_[i] |= b.words_[i];
    return a;
  }
  friend BitSet operator^(BitSet a, const BitSet& b) {
    for (int i = 0; i < kWords; ++i) a.words_[i] ^= b.words_[i];
    return a;
  }
  friend BitSet operator-(BitSet a, const BitSet& b) {
    for (int i = 0; i < kWords; ++i) a.words_[i] &= ~b.words_[i];
    return a;
  }

  struct End {};
  class Iterator {
   public:
    explicit Iterator(const BitSet& set) : set_(set), rest_(set.words_[0]) { skip_empty_words(); }
    int operator*() const { return word_ * 64 + std::countr_zero(rest_); }
    bool operator!=(End) const { return rest_ != 0; }
    void operator++() {
      rest_ &= rest_ - 1;
      skip_empty_words();
    }

   private:
    void skip_empty_words() {
      while (!rest_ && word_ + 1 < kWords) rest_ = set_.words_[++word_];
    }
    const BitSet& set_;
    uint64_t rest_;
    int word_ = 0;
  };
  Iterator begin() const { return Iterator(*this); }
  End end() const { return {}; }

 private:
  static constexpr int kWords = (kCapacity + 63) / 64;
  std::array<uint64_t, kWords> words_{};
};

using CellSet = BitSet<kMaxCells>;
using UnitSet = BitSet<kMaxUnits>;

inline std::vector<int> listed(const CellSet& cells) {
  std::vector<int> list;
  for (int cell : cells) list.push_back(cell);
  return list;
}

}  // namespace press

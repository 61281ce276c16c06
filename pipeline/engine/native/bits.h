// Small sets held as bit masks.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace press {

constexpr int kMaxSize = 16;
constexpr int kMaxCells = kMaxSize * kMaxSize;

// A set of digits, or of positions in a unit. Both count from 0.
using Mask = uint16_t;

constexpr Mask bit(int index) { return static_cast<Mask>(1u << index); }
constexpr bool has(unsigned mask, int index) { return (mask >> index) & 1; }
constexpr int lowest(unsigned mask) { return std::countr_zero(mask); }
constexpr unsigned without_lowest(unsigned mask) { return mask & (mask - 1); }
constexpr bool is_single(unsigned mask) { return (mask ^ (mask - 1)) > mask - 1; }
constexpr bool is_pair(unsigned mask) { return is_single(without_lowest(mask)); }

// By table, because baseline x86-64 has no instruction for it.
inline int count(Mask mask) {
  static constexpr auto kInByte = [] {
    std::array<uint8_t, 256> table{};
    for (unsigned byte = 0; byte < 256; ++byte) table[byte] = std::popcount(byte);
    return table;
  }();
  return kInByte[mask & 255] + kInByte[mask >> 8];
}

// The members of a mask in rising order: `for (int digit : Members(candidates))`.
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

// A set of cells, iterated in reading order.
class CellSet {
 public:
  void add(int cell) { words_[cell / 64] |= uint64_t{1} << (cell % 64); }
  void remove(int cell) { words_[cell / 64] &= ~(uint64_t{1} << (cell % 64)); }
  bool has(int cell) const { return (words_[cell / 64] >> (cell % 64)) & 1; }
  bool empty() const { return !(words_[0] | words_[1] | words_[2] | words_[3]); }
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
    for (uint64_t word : words_) total += word ? std::popcount(word) : 0;
    return total;
  }

  friend CellSet operator&(CellSet a, const CellSet& b) {
    for (int i = 0; i < kWords; ++i) a.words_[i] &= b.words_[i];
    return a;
  }
  friend CellSet operator|(CellSet a, const CellSet& b) {
    for (int i = 0; i < kWords; ++i) a.words_[i] |= b.words_[i];
    return a;
  }
  friend CellSet operator-(CellSet a, const CellSet& b) {
    for (int i = 0; i < kWords; ++i) a.words_[i] &= ~b.words_[i];
    return a;
  }

  struct End {};
  class Iterator {
   public:
    explicit Iterator(const CellSet& set) : set_(set), rest_(set.words_[0]) { skip_empty_words(); }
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
    const CellSet& set_;
    uint64_t rest_;
    int word_ = 0;
  };
  Iterator begin() const { return Iterator(*this); }
  End end() const { return {}; }

 private:
  static constexpr int kWords = kMaxCells / 64;
  std::array<uint64_t, kWords> words_{};
};

}  // namespace press

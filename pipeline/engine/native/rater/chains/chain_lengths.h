// The lengths of the shortest chains from every candidate being on. They keep no proof, so they
// only tell the search for cell and region chains which cases are worth following.
#pragma once

#include <algorithm>

#include "link_graph.h"

namespace press {

class ChainLengths {
 public:
  ChainLengths(const Board& board, const Numbering& numbering)
      : size_(numbering.size()), nodes_(2 * size_ * size_, kNoChain), totals_(2 * size_) {
    const LinkGraph graph(board, numbering, {true, true, true}, board.open_cells());
    std::vector<uint16_t> queue(size_ + 1);
    for (int start = 0; start < size_; ++start) {
      int16_t *const on = &nodes_[2 * size_ * start], *const off = on + size_;
      on[queue[0] = start] = 1;
      for (int at = 0, end = 1; at < end; ++at) {
        const int16_t nodes = on[queue[at]] + 1;
        for (int other : graph.weak[queue[at]]) {
          if (off[other] != kNoChain) continue;
          off[other] = nodes;
          for (int next : graph.strong[other]) {
            queue[end] = next;
            end += on[next] == kNoChain;
            on[next] = std::min<int16_t>(on[next], nodes + 1);
          }
        }
      }
    }
  }

  // Returns a lower bound on the nodes of any proof that leads from all the cases to one
  // conclusion.
  int fewest_nodes(std::span<const int> cases) {
    std::ranges::fill(totals_, 0);
    for (int start : cases) {
      const int16_t* const nodes = &nodes_[2 * size_ * start];
      for (int end = 0; end < 2 * size_; ++end) {
        totals_[end] = std::min<int16_t>(totals_[end] + nodes[end], kNoChain);
      }
    }
    int16_t fewest = kNoChain;
    for (int16_t total : totals_) fewest = std::min(fewest, total);
    return fewest == kNoChain ? INT32_MAX : fewest;
  }

 private:
  static constexpr int16_t kNoChain = 16'000;

  int size_;
  std::vector<int16_t> nodes_;  // Each start has a length for every candidate on, and then off.
  std::vector<int16_t> totals_;
};

}  // namespace press

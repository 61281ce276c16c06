// Finds, for all candidates at once, the length of the shortest chain that refutes each. A chain
// refutes a candidate if it leads from the candidate being on to its being off.
//
// Each node keeps the set of assumptions that reach it, so one pass over the links advances every
// search by a step. The lengths tell the searches in simple_chains.cpp where to start and when to
// stop.
#pragma once

#include <algorithm>

#include "link_graph.h"

namespace press {

constexpr int kNever = 1 << 14;

class Refutations {
 public:
  // Looks at chains of up to `limit` nodes. With `only_shortest`, it also ignores chains that are
  // more than two nodes longer than the shortest.
  Refutations(const LinkGraph& graph, int size, int limit, bool only_shortest)
      : graph_(graph),
        limit_(limit),
        only_shortest_(only_shortest),
        lengths_(size, kNever),
        size_(size),
        reach_(size * (size / kAtOnce + 1)) {
    for (int first = 0; first < size; first += kAtOnce) sweep(first);
  }

  // Returns the number of nodes in the shortest chain that refutes the candidate, or kNever.
  int length(int candidate) const { return lengths_[candidate]; }
  int shortest() const { return shortest_; }

  // Returns, for each candidate, whether it may lie on a cycle of up to `nodes` nodes that removes
  // something.
  //
  // A candidate that such a cycle removes is refuted by a chain with at most two more nodes. It
  // also sees two candidates of the cycle, here called anchors, of which exactly one is true. Each
  // node of the cycle both implies and is implied by one of the anchors.
  std::vector<bool> on_useful_cycles(const Numbering& numbering, int nodes) const {
    std::vector<bool> anchors(size_), found(size_);
    for (int target = 0; target < size_; ++target) {
      if (lengths_[target] > nodes + 2) continue;
      for (int a : graph_.weak[target]) {
        if (numbering[a].digit != numbering[target].digit) continue;
        for (int b : graph_.weak[target]) {
          if (a < b && numbering[b].digit == numbering[a].digit && are_opposites(a, b)) {
            anchors[a] = anchors[b] = true;
          }
        }
      }
    }
    for (int anchor : graph_.linked) {
      if (!anchors[anchor]) continue;
      for (int node : graph_.linked) {
        if (turns_on(anchor, node) & turns_on(node, anchor)) found[node] = true;
      }
    }
    return found;
  }

 private:
  static constexpr int kAtOnce = 256;
  // Assumptions are handled in groups. This is a set of the starting candidates of one group.
  using Starts = BitSet<kAtOnce>;

  // For one node, the starts that turn it off by a single weak link, and those that turn it on or
  // off by any chain found so far.
  struct Reach {
    Starts directly_off;
    Starts on, off;
  };

  const Reach& reach_of(int start, int node) const {
    return reach_[start / kAtOnce * size_ + node];
  }
  bool turns_on(int start, int node) const { return reach_of(start, node).on.has(start % kAtOnce); }

  bool are_opposites(int a, int b) const {
    return reach_of(a, b).off.has(a % kAtOnce) &&
           std::ranges::any_of(graph_.strong[a], [&](int other) { return turns_on(other, b); });
  }

  void sweep(int first) {
    Reach* const reach = &reach_[first / kAtOnce * size_];
    for (auto [start, node] : graph_.weak.so_far()) {
      if (start >= first && start < first + kAtOnce) reach[node].directly_off.add(start - first);
    }
    for (int node : graph_.linked) reach[node].off = reach[node].directly_off;
    Starts all_refuted;
    for (int nodes = 4; nodes <= limit_; nodes += 2) {
      Starts refuted, newly_on;
      for (auto [node, other] : graph_.strong.so_far()) {
        const Starts reached = reach[other].off;
        newly_on = newly_on | (reached - reach[node].on);
        refuted = refuted | (reached & reach[node].directly_off);
        reach[node].on = reach[node].on | reached;
      }
      if (newly_on.empty()) break;
      for (int start : refuted - all_refuted) lengths_[first + start] = nodes;
      all_refuted = all_refuted | refuted;
      if (!refuted.empty()) shortest_ = std::min(shortest_, nodes);
      if (only_shortest_) limit_ = std::min(limit_, shortest_ + 2);
      if (nodes + 2 > limit_) break;
      for (auto [node, other] : graph_.weak_between) {
        reach[other].off = reach[other].off | reach[node].on;
      }
    }
  }

  const LinkGraph& graph_;
  int limit_, shortest_ = kNever;
  bool only_shortest_;
  std::vector<int> lengths_;
  int size_;
  std::vector<Reach> reach_;  // This is indexed by group of starts and then by node.
};

}  // namespace press

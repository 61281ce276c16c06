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
        size_(size) {
    for (int first = 0; first < size; first += kAtOnce) sweep(first, groups_.emplace_back());
  }

  // Returns the number of nodes in the shortest chain that refutes the candidate, or kNever.
  int length(int candidate) const { return lengths_[candidate]; }
  int shortest() const { return shortest_; }

  // Returns the nodes in the shortest chain from one candidate being off to another being on.
  int from_off(int start, int end) const {
    int nodes = kNever;
    for (int next : graph_.strong[start]) nodes = std::min(nodes, 2 + from_on(next, end));
    return nodes;
  }

  // Returns, for each candidate, a lower bound on the nodes of a cycle through it that removes
  // something. Cycles of more than `most` nodes are ignored.
  //
  // A candidate that such a cycle removes is refuted by a chain with at most two more nodes. It
  // also sees two candidates of the cycle, here called anchors, of which exactly one is true. Each
  // node of the cycle both implies and is implied by one of the anchors. The removed candidate
  // turns each anchor off, and so the other on.
  std::vector<int> useful_cycles(const Numbering& numbering, int most) const {
    std::vector<int> as_anchor(size_, kNever), lengths(size_, kNever);
    for (int target = 0; target < size_; ++target) {
      if (lengths_[target] > most + 2) continue;
      for (int a : graph_.weak[target]) {
        if (numbering[a].digit != numbering[target].digit || !turns_on(target, a)) continue;
        for (int b : graph_.weak[target]) {
          if (a >= b || numbering[b].digit != numbering[a].digit || !turns_on(target, b)) continue;
          const int nodes = std::max(lengths_[target] - 2, as_opposites(a, b));
          for (int anchor : {a, b}) as_anchor[anchor] = std::min(as_anchor[anchor], nodes);
        }
      }
    }
    for (int anchor : graph_.linked) {
      if (as_anchor[anchor] > most) continue;
      for (int node : graph_.linked) {
        const int there = from_on(anchor, node);
        if (there > most) continue;
        lengths[node] =
            std::min(lengths[node], std::max(as_anchor[anchor], there + from_on(node, anchor)));
      }
    }
    return lengths;
  }

 private:
  static constexpr int kAtOnce = 256;
  // Assumptions are handled in groups. This is a set of the starting candidates of one group.
  using Starts = BitSet<kAtOnce>;
  // After each step in turn, a group lists for every node the starts that have turned it on.
  using Group = std::vector<Starts>;

  bool turns_on(int start, int end) const {
    const Group& group = groups_[start / kAtOnce];
    return group[group.size() - size_ + end].has(start % kAtOnce);
  }

  // Returns the nodes that follow the start in the shortest chain that turns the end on.
  int from_on(int start, int end) const {
    const Group& group = groups_[start / kAtOnce];
    if (start == end) return 0;
    if (!turns_on(start, end)) return kNever;
    int nodes = 2;
    for (int at = end; !group[at].has(start % kAtOnce); at += size_) nodes += 2;
    return nodes;
  }

  // Returns the nodes in the shortest cycle on which `a` is on and `b` is off.
  int as_opposites(int a, int b) const {
    const int back = from_off(b, a);
    if (back >= kNever) return kNever;
    int there = kNever;
    for (int before : graph_.weak[b]) there = std::min(there, from_on(a, before));
    return there + back;
  }

  void sweep(int first, Group& group) {
    // These starts turn each node off by a single weak link, and by any chain found so far.
    std::vector<Starts> directly_off(size_);
    for (auto [start, node] : graph_.weak.so_far()) {
      if (start >= first && start < first + kAtOnce) directly_off[node].add(start - first);
    }
    std::vector<Starts> off = directly_off;
    group.reserve(8 * size_);
    group.resize(size_);
    Starts all_refuted;
    for (int nodes = 4; nodes <= limit_; nodes += 2) {
      Starts* const on = &group[group.size() - size_];
      Starts refuted, newly_on;
      for (auto [node, other] : graph_.strong.so_far()) {
        newly_on = newly_on | (off[other] - on[node]);
        refuted = refuted | (off[other] & directly_off[node]);
        on[node] = on[node] | off[other];
      }
      if (newly_on.empty()) break;
      for (int start : refuted - all_refuted) lengths_[first + start] = nodes;
      all_refuted = all_refuted | refuted;
      if (!refuted.empty()) shortest_ = std::min(shortest_, nodes);
      if (only_shortest_) limit_ = std::min(limit_, shortest_ + 2);
      if (nodes + 2 > limit_) break;
      for (auto [node, other] : graph_.weak_between) off[other] = off[other] | on[node];
      group.resize(group.size() + size_);
      std::copy_n(group.end() - 2 * size_, size_, group.end() - size_);
    }
  }

  const LinkGraph& graph_;
  int limit_, shortest_ = kNever;
  bool only_shortest_;
  std::vector<int> lengths_;
  int size_;
  std::vector<Group> groups_;
};

}  // namespace press

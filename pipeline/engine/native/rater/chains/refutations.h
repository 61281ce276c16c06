// How short a chain refutes each candidate, found for all of them at once.
//
// Each node keeps the set of assumptions that reach it, so one sweep over the links advances every
// search by a step. That tells the searches in simple_chains.cpp where to start and when to stop.
#pragma once

#include <algorithm>

#include "link_graph.h"

namespace press {

constexpr int kNever = 1 << 14;

// By candidate, the nodes in its shortest chain from on to off. It is kNever past `limit`, and past
// two more than the shortest of all.
inline std::vector<int> refutation_lengths(const LinkGraph& graph, int size, int limit) {
  using Starts = CellSet;  // of candidates, counted from `first`
  std::vector<int> lengths(size, kNever), linked;
  for (int node = 0; node < size; ++node) {
    if (!graph.strong[node].empty()) linked.push_back(node);
  }
  for (int first = 0; first < size; first += kMaxCells) {
    std::vector<Starts> rivals(size), on(size);
    for (int start = first; start < std::min(size, first + kMaxCells); ++start) {
      for (int node : graph.weak[start]) rivals[node].add(start - first);
    }
    std::vector<Starts> off = rivals;
    for (int nodes = 4; nodes <= limit; nodes += 2) {
      Starts refuted, newcomers;
      for (int node : linked) {
        Starts reached;
        for (int other : graph.strong[node]) reached = reached | off[other];
        newcomers = newcomers | (reached - on[node]);
        refuted = refuted | (reached & rivals[node]);
        on[node] = reached;
      }
      if (newcomers.empty()) break;
      for (int start : refuted) lengths[first + start] = std::min(lengths[first + start], nodes);
      if (!refuted.empty()) limit = std::min(limit, nodes + 2);
      for (int node : linked) {
        for (int other : graph.weak[node]) off[node] = off[node] | on[other];
      }
    }
  }
  return lengths;
}

}  // namespace press

// Everything that follows from one assumption, up to the first contradiction.
#pragma once

#include "chains.h"
#include "link_graph.h"

namespace press {

struct PropagationRules {
  bool within_cells;  // without them, only one digit is followed
  bool dynamic;       // candidates that go off leave the board, which makes new strong links
  bool patterns;      // when the links run dry, look for simple patterns
};

class Implications {
 public:
  struct Node {
    uint16_t number;  // of the candidate
    bool on;
    int8_t unit;     // or -1
    int8_t pattern;  // a Technique, or -1
    uint8_t cause_count;
    uint16_t depth;  // nodes on the longest path from the assumption; no proof has fewer
    uint32_t first_cause;
  };

  bool has_run() const { return !nodes_.empty(); }
  void run(const Board& board, const Numbering& numbering, PropagationRules rules, int number,
           bool on, Budget& budget);

  // In the order found. The last one of a contradiction is not among the consequences.
  std::span<const Node> consequences() const {
    return {nodes_.data(), nodes_.size() - contradiction_.has_value()};
  }
  const Node& node(int index) const { return nodes_[index]; }
  // The index of a consequence, or -1.
  int find(int number, bool on) const { return index_[2 * number + on]; }
  // The nodes that have one candidate both on and off.
  const std::optional<std::pair<int, int>>& contradiction() const { return contradiction_; }

  // A node with all that it rests on.
  int proof_size(int index) const;
  Chain proof(const Numbering& numbering, int index) const;

 private:
  friend class Propagator;
  std::vector<bool> ancestors(int index) const;

  std::vector<Node> nodes_;
  std::vector<uint16_t> causes_;
  std::vector<int16_t> index_;
  std::optional<std::pair<int, int>> contradiction_;
};

}  // namespace press

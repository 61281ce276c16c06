// Finds everything that follows from one assumption, up to the first contradiction.
#pragma once

#include <type_traits>

#include "chains.h"
#include "link_graph.h"

namespace press {

struct PropagationRules {
  // Use the links between the candidates of one cell. Without them, only one digit is followed.
  bool within_cells;
  // Remove each candidate that turns off from the board, which can create new strong links.
  bool dynamic;
  // When no link is left to follow, look for the simple patterns of patterns.h.
  bool patterns;
};

class Implications {
 public:
  using UnitNumber = std::conditional_t<kMaxUnits <= INT8_MAX, int8_t, int16_t>;

  struct Node {
    uint16_t number;  // This is the candidate's number in the Numbering.
    bool on;
    UnitNumber unit;  // This is -1 if the inference has no unit.
    int8_t pattern;   // This is a Technique, or -1 if none was used.
    uint8_t cause_count;
    // The number of nodes on the longest path from the assumption. The proof has at least as many.
    uint16_t depth;
    uint32_t first_cause;
  };

  bool has_run() const { return !nodes_.empty(); }
  void run(const Board& board, const Numbering& numbering, PropagationRules rules, int number,
           bool on, Budget& budget);

  // Returns the nodes in the order they were found, without the one that caused a contradiction.
  std::span<const Node> consequences() const {
    return {nodes_.data(), nodes_.size() - contradiction_.has_value()};
  }
  const Node& node(int index) const { return nodes_[index]; }
  // Returns the index of a consequence, or -1 if it does not follow.
  int find(int number, bool on) const { return index_[2 * number + on]; }
  // Returns the indices of the two nodes that turn one candidate both on and off, if that happened.
  const std::optional<std::pair<int, int>>& contradiction() const { return contradiction_; }

  // The proof of a node consists of that node and every node that it depends on.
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

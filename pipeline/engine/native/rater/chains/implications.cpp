#include "implications.h"

#include <algorithm>

#include "patterns.h"

namespace press {

// Derives the implications of an assumption breadth first. Nodes that are on are followed before
// nodes that are off, and each node keeps the first derivation found for it.
class Propagator {
 public:
  Propagator(Implications& implications, const Board& board, const Numbering& numbering,
             PropagationRules rules)
      : found_(implications),
        original_(board),
        layout_(board.layout()),
        numbering_(numbering),
        rules_(rules) {
    if (rules.dynamic) changed_ = board;
  }

  void run(int number, bool on, Budget& budget) {
    derive(number, on, -1, -1, [] {});
    size_t next_on = 0, next_off = 0;
    const auto waiting = [&](size_t& next, bool wanted) {
      while (next < found_.nodes_.size() && found_.nodes_[next].on != wanted) ++next;
      return next < found_.nodes_.size();
    };
    while (!found_.contradiction_) {
      if (waiting(next_on, true)) {
        follow_on(next_on++);
      } else if (waiting(next_off, false)) {
        follow_off(next_off++);
      } else if (!rules_.patterns || !follow_patterns(budget)) {
        break;
      }
    }
    budget.spend(kSetUpWork + found_.nodes_.size());
  }

 private:
  static constexpr int kSetUpWork = 10, kPatternWork = 150;

  const Board& board() const { return changed_ ? *changed_ : original_; }

  int number_at(int unit, int position, int digit) const {
    return numbering_.number(layout_.units[unit].cells[position], digit);
  }

  void follow_on(uint16_t index) {
    const auto [cell, digit] = numbering_[found_.nodes_[index].number];
    const auto add_causes = [&] { found_.causes_.push_back(index); };
    for (int other : Members(rules_.within_cells ? board().candidates(cell) & ~bit(digit) : 0)) {
      derive(numbering_.number(cell, other), false, -1, -1, add_causes);
    }
    for (Seat seat : layout_.seats[cell]) {
      for (int position : Members(board().places(seat.unit, digit) & ~seat.position)) {
        derive(number_at(seat.unit, position, digit), false, seat.unit, -1, add_causes);
      }
    }
  }

  // When a cell has one digit left, or a digit has one place left in a unit, that candidate turns
  // on. Its causes are all the alternatives that have turned off.
  void follow_off(int index) {
    const Candidate off = numbering_[found_.nodes_[index].number];
    const Mask digits = board().candidates(off.cell) & ~bit(off.digit);
    if (rules_.within_cells && is_single(digits)) {
      derive(numbering_.number(off.cell, lowest(digits)), true, -1, -1, [&] {
        for (int removed : Members(original_.candidates(off.cell) & ~digits)) {
          add_off_cause(numbering_.number(off.cell, removed));
        }
      });
    }
    for (Seat seat : layout_.seats[off.cell]) {
      const Mask places = board().places(seat.unit, off.digit) & ~seat.position;
      if (!is_single(places)) continue;
      derive(number_at(seat.unit, lowest(places), off.digit), true, seat.unit, -1, [&] {
        for (int removed : Members(original_.places(seat.unit, off.digit) & ~places)) {
          add_off_cause(number_at(seat.unit, removed, off.digit));
        }
      });
    }
    if (changed_) changed_->remove(off.cell, off.digit);
  }

  bool follow_patterns(Budget& budget) {
    budget.spend(kPatternWork);
    const std::vector<Pattern> patterns = new_patterns(original_, board());
    for (const Pattern& pattern : patterns) {
      for (auto [cell, digit] : pattern.removals) {
        derive(numbering_.number(cell, digit), false, pattern.unit,
               static_cast<int>(pattern.technique), [&] {
                 for (Candidate removed : pattern.causes)
                   add_off_cause(numbering_.number(removed.cell, removed.digit));
               });
      }
    }
    return !patterns.empty();
  }

  void add_off_cause(int number) { found_.causes_.push_back(found_.find(number, false)); }

  // Adds a node unless it is already known. `add_causes` appends the causes of the new node.
  template <class AddCauses>
  void derive(int number, bool on, int unit, int pattern, AddCauses add_causes) {
    if (found_.find(number, on) >= 0 || found_.contradiction_) return;
    const uint32_t first_cause = found_.causes_.size();
    add_causes();
    uint16_t depth = 0;
    for (size_t i = first_cause; i < found_.causes_.size(); ++i) {
      depth = std::max(depth, found_.nodes_[found_.causes_[i]].depth);
    }
    const int index = static_cast<int>(found_.nodes_.size());
    found_.nodes_.push_back(
        {static_cast<uint16_t>(number), on, static_cast<Implications::UnitNumber>(unit),
         static_cast<int8_t>(pattern), static_cast<uint8_t>(found_.causes_.size() - first_cause),
         static_cast<uint16_t>(depth + 1), first_cause});
    if (const int opposite = found_.find(number, !on); opposite >= 0) {
      found_.contradiction_ = on ? std::pair(index, opposite) : std::pair(opposite, index);
    } else {
      found_.index_[2 * number + on] = index;
    }
  }

  Implications& found_;
  const Board& original_;
  std::optional<Board> changed_;
  const Layout& layout_;
  const Numbering& numbering_;
  PropagationRules rules_;
};

void Implications::run(const Board& board, const Numbering& numbering, PropagationRules rules,
                       int number, bool on, Budget& budget) {
  nodes_.clear();
  causes_.clear();
  nodes_.reserve(64);
  causes_.reserve(96);
  index_.assign(2 * numbering.size(), -1);
  contradiction_.reset();
  Propagator(*this, board, numbering, rules).run(number, on, budget);
}

// A cause always comes before its effect, so one pass backwards finds them all.
std::vector<bool> Implications::ancestors(int index) const {
  std::vector<bool> needed(index + 1);
  needed[index] = true;
  for (; index > 0; --index) {
    if (!needed[index]) continue;
    const Node& node = nodes_[index];
    for (int i = 0; i < node.cause_count; ++i) needed[causes_[node.first_cause + i]] = true;
  }
  return needed;
}

int Implications::proof_size(int index) const { return std::ranges::count(ancestors(index), true); }

Chain Implications::proof(const Numbering& numbering, int index) const {
  const std::vector<bool> needed = ancestors(index);
  std::vector<int> place_in_chain(index + 1);
  Chain chain;
  for (int at = 0; at <= index; ++at) {
    if (!needed[at]) continue;
    const Node& node = nodes_[at];
    place_in_chain[at] = static_cast<int>(chain.size());
    Link& link = chain.emplace_back(Link{numbering[node.number], node.on});
    for (int i = 0; i < node.cause_count; ++i) {
      link.causes.push_back(place_in_chain[causes_[node.first_cause + i]]);
    }
    if (node.unit >= 0) link.unit = node.unit;
    if (node.pattern >= 0) link.pattern = static_cast<Technique>(node.pattern);
  }
  return chain;
}

}  // namespace press

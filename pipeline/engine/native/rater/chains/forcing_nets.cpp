// Forcing nets are proofs by cases. Take some assumptions of which one must be true, and find the
// implications of each. Whatever follows from all of them is true. An assumption that leads to a
// contradiction is false.
#include "chain_lengths.h"
#include "chains.h"
#include "implications.h"
#include "one_digit.h"

namespace press {
namespace {

// Among proofs of the same size, an earlier argument is preferred. The numbers must match those of
// Argument in steps.py.
enum Argument { kBothWays = 1, kEveryDigit, kEveryPlace, kContradiction };

struct NetRung {
  double base;
  PropagationRules rules;
  Technique technique;
};

struct Branch {
  const Implications* implications;
  int node;
};

class NetSearch {
 public:
  NetSearch(const Board& board, const NetRung& rung, Budget& budget)
      : board_(board),
        rung_(rung),
        budget_(budget),
        numbering_(board, board.layout().all_digits),
        if_on_(numbering_.size()) {}

  Finding cheapest() {
    if (!rung_.rules.dynamic) lengths_.emplace(board_, numbering_);
    std::array<CellSet, kMaxSize> starts;
    for (int digit = 0; digit < board_.layout().size; ++digit) {
      starts[digit] =
          rung_.rules.within_cells ? board_.cells_for(digit) : nishio_starts(board_, digit);
    }
    for (int cell : board_.open_cells()) {
      if (budget_.is_spent()) return {};
      const Mask digits = board_.candidates(cell);
      if (!rung_.rules.dynamic && is_pair(digits)) continue;
      for (int digit : Members(digits)) {
        if (rung_.rules.dynamic && starts[digit].has(cell)) argue_both_ways(cell, digit);
        if (rung_.rules.within_cells) argue_by_place(cell, digit);
      }
      if (rung_.rules.within_cells) argue_by_digit(cell);
    }
    return std::move(best_);
  }

 private:
  const Implications& if_on(int number) {
    if (!if_on_[number].has_run()) {
      if_on_[number].run(board_, numbering_, rung_.rules, number, true, budget_);
    }
    return if_on_[number];
  }

  void argue_both_ways(int cell, int digit) {
    const int number = numbering_.number(cell, digit);
    if_off_.run(board_, numbering_, rung_.rules, number, false, budget_);
    cases_ = {&if_on(number), &if_off_};
    for (const Implications* implications : cases_) {
      if (const auto& contradiction = implications->contradiction()) {
        branches_ = {{implications, contradiction->first}, {implications, contradiction->second}};
        consider(kContradiction, number, implications == &if_off_, -1);
      }
    }
    if (rung_.rules.within_cells && !is_pair(board_.candidates(cell)))
      consider_shared(kBothWays, -1);
  }

  void argue_by_digit(int cell) {
    assumed_.clear();
    for (int digit : Members(board_.candidates(cell)))
      assumed_.push_back(numbering_.number(cell, digit));
    argue_by_cases(kEveryDigit, -1);
  }

  // Each unit is examined once for a digit, when the cell is the digit's first place in it.
  void argue_by_place(int cell, int digit) {
    for (Seat seat : board_.layout().seats[cell]) {
      const Mask places = board_.places(seat.unit, digit);
      if (bit(lowest(places)) != seat.position) continue;
      assumed_.clear();
      for (int position : Members(places)) {
        assumed_.push_back(
            numbering_.number(board_.layout().units[seat.unit].cells[position], digit));
      }
      argue_by_cases(kEveryPlace, seat.unit);
    }
  }

  // One of the assumed candidates is true.
  void argue_by_cases(Argument argument, int unit) {
    if (lengths_) {
      const int fewest = lengths_->fewest_nodes(assumed_);
      if (fewest == INT32_MAX || std::pair(fewest, argument) >= best_cost_) return;
    }
    cases_.clear();
    for (int number : assumed_) cases_.push_back(&if_on(number));
    consider_shared(argument, unit);
  }

  // Considers each consequence that all the cases share, placements first.
  void consider_shared(Argument argument, int unit) {
    for (bool on : {true, false}) {
      for (const Implications::Node& node : cases_[0]->consequences()) {
        if (node.on != on || cases_[1]->find(node.number, on) < 0) continue;
        branches_.clear();
        for (const Implications* implications : cases_) {
          const int index = implications->find(node.number, on);
          if (index < 0) break;
          branches_.push_back({implications, index});
        }
        if (branches_.size() == cases_.size()) consider(argument, node.number, on, unit);
      }
    }
  }

  // Keeps the proof in `branches_` if it is better than the best so far.
  void consider(Argument argument, int number, bool on, int unit) {
    int nodes = 0;
    for (auto [implications, node] : branches_) nodes += implications->node(node).depth;
    if (std::pair(nodes, argument) >= best_cost_) return;
    nodes = 0;
    for (auto [implications, node] : branches_) nodes += implications->proof_size(node);
    budget_.spend(nodes);
    if (std::pair(nodes, argument) >= best_cost_) return;
    best_cost_ = {nodes, argument};
    const bool by_place = rung_.technique == Technique::kCellChains && argument == kEveryPlace;
    best_ = Step{.technique = by_place ? Technique::kRegionChains : rung_.technique,
                 .value = in_tenths(rung_.base + length_surcharge(nodes)),
                 .variant = argument};
    conclude(*best_, numbering_[number], on);
    if (unit >= 0) best_->units = {unit};
    for (auto [implications, node] : branches_)
      best_->chains.push_back(implications->proof(numbering_, node));
  }

  const Board& board_;
  const NetRung& rung_;
  Budget& budget_;
  const Numbering numbering_;
  std::vector<Implications> if_on_;  // This is indexed by candidate number.
  Implications if_off_;

  std::optional<ChainLengths> lengths_;  // They hold only where no assumption changes the board.
  std::vector<int> assumed_;
  std::vector<const Implications*> cases_;
  std::vector<Branch> branches_;
  Finding best_;
  std::pair<int, Argument> best_cost_{INT32_MAX, kContradiction};
};

}  // namespace

Finding find_nishio(const Board& board, Budget& budget) {
  return NetSearch(board, {7.5, {false, true, false}, Technique::kNishio}, budget).cheapest();
}

Finding find_multiple_chains(const Board& board, Budget& budget) {
  return NetSearch(board, {8.0, {true, false, false}, Technique::kCellChains}, budget).cheapest();
}

Finding find_dynamic_chains(const Board& board, Budget& budget) {
  return NetSearch(board, {8.5, {true, true, false}, Technique::kDynamicChains}, budget).cheapest();
}

Finding find_dynamic_chains_plus(const Board& board, Budget& budget) {
  return NetSearch(board, {9.0, {true, true, true}, Technique::kDynamicChainsPlus}, budget)
      .cheapest();
}

}  // namespace press

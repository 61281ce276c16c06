// Cycles and forcing chains. Each is a single path of alternating weak and strong links that
// returns to the candidate at which it started.
//
// A breadth-first search from each candidate finds the shortest way back. It stops at the depth
// where it could no longer beat the best chain so far.
#include <algorithm>

#include "chains.h"
#include "one_digit.h"
#include "refutations.h"
#include "y_cycles.h"

namespace press {
namespace {

struct ChainKind {
  Technique technique;
  double base;
};

// The search makes one pass for each set of links: one digit only, bivalue cells only, and all.
struct Pass {
  LinkRules rules;
  ChainKind cycle;
  std::optional<ChainKind> chain;
};

constexpr Pass kPasses[] = {
    {{false, true}, {Technique::kXCycle, 6.5}, ChainKind{Technique::kXChain, 6.6}},
    {{true, false}, {Technique::kYCycle, 6.5}, std::nullopt},
    {{true, true}, {Technique::kMixedCycle, 7.0}, ChainKind{Technique::kForcingChain, 7.0}},
};

constexpr int kShortest = 4;
constexpr int kLongest = 194;

class ChainSearch {
 public:
  ChainSearch(const Board& board, Budget& budget) : board_(board), budget_(budget) {}

  Finding cheapest(Mask x_chain_digits) {
    for (const Pass& pass : kPasses) {
      pass_ = &pass;
      set_limits();
      if (longest_cycle_ < kShortest) continue;
      const CellSet cells = pass.chain ? board_.open_cells() : y_cycle_cells(board_);
      const Mask digits = pass.rules.within_cells ? board_.layout().all_digits : x_chain_digits;
      if (cells.empty() || !digits) continue;
      numbering_.emplace(board_, digits);
      std::fill_n(marks_.begin(), numbering_->size(), Marks{});
      search_all(LinkGraph(board_, *numbering_, pass.rules, cells));
    }
    return std::move(best_);
  }

 private:
  // An entry in the search queue. It records that candidate `on` is on because `off` is off.
  struct Visit {
    uint16_t on, off;
    int16_t parent;
    int16_t nodes;  // This counts the nodes of the chain so far.
  };

  // Each search has a new mark. A field is set if it equals the mark, so nothing needs to be
  // cleared between searches.
  struct Marks {
    int seen_on, seen_off;
    int weak_to_start;    // Such a candidate closes a chain when it turns on.
    int strong_to_start;  // Such a candidate closes a cycle when it turns off.
  };

  // If a cycle removes a candidate or a chain places one, then some candidate is refuted by a chain
  // with at most two more nodes. So the shortest refutation limits every search in the pass.
  void search_all(const LinkGraph& graph) {
    const bool chains_match_cycles = pass_->chain && pass_->chain->base == pass_->cycle.base;
    const Refutations refutations(graph, numbering_->size(), longest_cycle_ + 2,
                                  chains_match_cycles);
    const int shortest = refutations.shortest();
    if (shortest == kNever) return;
    if (pass_->chain && shortest <= longest_chain_) {
      best_cost_ = {pass_->chain->base + length_surcharge(shortest), shortest + 1};
      set_limits();
    }
    const std::vector<int> cycle_lengths = refutations.useful_cycles(*numbering_, longest_cycle_);
    for (int start = 0; start < numbering_->size(); ++start) {
      const bool cycles = cycle_lengths[start] <= longest_cycle_;
      if (cycles || refutations.length(start) <= longest_chain_)
        search_from_on(graph, start, cycles);
      if (shortest <= longest_chain_ + 2 && refutations.from_off(start, start) <= longest_chain_)
        search_from_off(graph, start);
    }
  }

  void search_from_on(const LinkGraph& graph, int start, bool cycles) {
    const int mark = ++mark_;
    for (int other : graph.weak[start]) marks_[other].weak_to_start = mark;
    for (int other : graph.strong[start]) marks_[other].strong_to_start = cycles ? mark : 0;
    marks_[start].seen_on = mark;
    queue_[0] = {static_cast<uint16_t>(start), 0, -1, 1};
    int size = 1;
    for (int at = 0; at < size; ++at) {
      const Visit visit = queue_[at];
      const int nodes = visit.nodes + 1;
      if (nodes > std::max(cycles ? longest_cycle_ : 0, longest_chain_)) break;
      for (int off : graph.weak[visit.on]) {
        if (marks_[off].strong_to_start == mark && at > 0 && nodes <= longest_cycle_)
          try_cycle(at, off);
        size = follow(graph, off, at, visit.nodes + 2, size);
      }
    }
    // Chains are tried last, because a cycle from the same candidate wins a tie.
    for (int at = 1; at < size && queue_[at].nodes < longest_chain_; ++at) {
      if (marks_[queue_[at].on].weak_to_start == mark)
        accept_chain(path_to(at, true), start, false);
    }
    budget_.spend(size);
  }

  void search_from_off(const LinkGraph& graph, int start) {
    ++mark_;
    int size = follow(graph, start, -1, 2, 0);
    for (int at = 0; at < size && queue_[at].nodes <= longest_chain_; ++at) {
      if (queue_[at].on == start) {
        Path path = path_to(at, false);
        path.pop_back();
        accept_chain(path, start, true);
      } else if (queue_[at].nodes < longest_chain_) {
        for (int off : graph.weak[queue_[at].on]) {
          size = follow(graph, off, at, queue_[at].nodes + 2, size);
        }
      }
    }
    budget_.spend(size);
  }

  // Queues the candidates that turn on when `off` is off, and returns the queue's new size.
  int follow(const LinkGraph& graph, int off, int parent, int nodes, int size) {
    if (marks_[off].seen_off == mark_) return size;
    marks_[off].seen_off = mark_;
    for (auto [_, on] : graph.strong[off]) {
      queue_[size] = {on, static_cast<uint16_t>(off), static_cast<int16_t>(parent),
                      static_cast<int16_t>(nodes)};
      size += marks_[on].seen_on != mark_;
      marks_[on].seen_on = mark_;
    }
    return size;
  }

  using Path = std::vector<int>;

  Path path_to(int at, bool starts_on) const {
    Path path;
    for (; at >= 0; at = queue_[at].parent) {
      path.push_back(queue_[at].on);
      if (at > 0 || !starts_on) path.push_back(queue_[at].off);
    }
    std::reverse(path.begin(), path.end());
    return path;
  }

  // Around a cycle either all the on nodes are true or all the off nodes are, so a candidate that
  // sees one of each is false.
  void try_cycle(int last, int last_off) {
    std::array<CellSet, kMaxSize> see_on{}, see_off{};
    CellSet cells;
    const auto note = [&](int number, std::array<CellSet, kMaxSize>& seeing) {
      const auto [cell, digit] = (*numbering_)[number];
      cells.add(cell);
      seeing[digit] = seeing[digit] | board_.layout().peer_set[cell];
    };
    for (int at = last; at > 0; at = queue_[at].parent) {
      if (queue_[at].off == last_off) return;
      note(queue_[at].on, see_on);
      note(queue_[at].off, see_off);
    }
    const int start = queue_[0].on;
    note(start, see_on);
    note(last_off, see_off);
    std::vector<Candidate> removals;
    for (int digit = 0; digit < board_.layout().size; ++digit) {
      for (int cell : (see_on[digit] & see_off[digit] & board_.cells_for(digit)) - cells) {
        removals.push_back({cell, digit});
      }
    }
    if (removals.empty()) return;
    Path cycle = path_to(last, true);
    const int nodes = static_cast<int>(cycle.size()) + 1;
    cycle.insert(cycle.end(), {last_off, start});
    accept(pass_->cycle, nodes, cycle, true);
    best_->removals = std::move(removals);
  }

  void accept_chain(Path path, int start, bool ends_on) {
    path.push_back(start);
    accept(*pass_->chain, static_cast<int>(path.size()), path, !ends_on);
    conclude(*best_, (*numbering_)[start], ends_on);
  }

  void accept(ChainKind kind, int nodes, const Path& path, bool on) {
    best_cost_ = {kind.base + length_surcharge(nodes), nodes};
    Chain chain;
    for (int number : path) {
      chain.push_back({(*numbering_)[number], on});
      if (chain.size() > 1) chain.back().causes = {static_cast<int>(chain.size()) - 2};
      on = !on;
    }
    best_ =
        Step{.technique = kind.technique, .value = in_tenths(best_cost_.first), .chains = {chain}};
    set_limits();
  }

  // Works out the most nodes that a cycle and a chain can have and still beat the best so far.
  void set_limits() {
    const auto longest = [&](ChainKind kind) {
      int nodes = best_cost_.second == kNever ? kLongest : 2;
      while (nodes < kLongest &&
             std::pair(kind.base + length_surcharge(nodes + 2), nodes + 2) < best_cost_) {
        nodes += 2;
      }
      return nodes;
    };
    longest_cycle_ = longest(pass_->cycle);
    longest_chain_ = pass_->chain ? longest(*pass_->chain) : 0;
  }

  const Board& board_;
  Budget& budget_;
  std::optional<Numbering> numbering_;  // Each pass has its own.
  const Pass* pass_ = nullptr;

  Finding best_;
  std::pair<double, int> best_cost_{0, kNever};  // The value is compared before the nodes.
  int longest_cycle_ = 0, longest_chain_ = 0;

  int mark_ = 0;
  std::array<Marks, kMaxCandidates> marks_;
  std::array<Visit, kMaxCandidates + 1> queue_;
};

}  // namespace

Finding find_simple_chain(const Board& board, Budget& budget, Mask& digits) {
  for (int digit : Members(digits)) digits ^= !has_x_chain(board, digit) << digit;
  return ChainSearch(board, budget).cheapest(digits);
}

}  // namespace press

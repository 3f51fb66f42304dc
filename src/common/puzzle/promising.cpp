// Peter McGavin solved the 10 x 10 by ranking its first rows by the solutions that the formula
// expects below them. The deeper the ranking, the more it tells, so this follows a beam of the most
// promising nodes down each tree. The beam's last generation is searched first. Earlier ones have
// larger subtrees, and follow in tiers, each ten times the work of the one before. The last tier is
// the deepest generation from which nothing had to be dropped, so it covers the whole tree.

#include "common/puzzle/promising.hpp"

#include <utility>

#include "common/puzzle/expected_solutions.hpp"
#include "common/puzzle/pairings.hpp"
#include "common/puzzle/walker.hpp"

namespace tessarun::puzzle {
namespace {

constexpr double widest = 50'000;
// A node of the beam takes as long as about 60 searched ones, so it adds a twentieth to the search
// that a solution would take without it.
constexpr double searched_nodes_per_beam_node = 1200;
constexpr double smallest_subtree = 10'000;
constexpr double tier_ratio = 10;
// Of the tree, for a tier. If there is no solution, that much is searched twice.
constexpr double largest_share = 0.1;
constexpr std::size_t most_tiers = 6;

class Ranking {
 public:
  Ranking(const Plan& plan, const Tree& tree)
      : pieces_(plan.puzzle),
        walker_(plan, tree),
        positions_{walker_.start()},
        stocks_(pieces_.stocks) {}

  /// Returns whether it had room for all the children.
  bool descend(std::size_t width) {
    const auto depth = static_cast<int>(generations_.size());
    const std::size_t colours = pieces_.stocks.size();
    std::vector<Node> nodes;
    std::vector<Stock> stocks(colours);
    for (std::uint32_t parent = 0; parent < positions_.size(); ++parent) {
      const float promise = depth == 0 ? 0 : generations_.back()[parent].promise;
      walker_.for_each_move(positions_[parent], depth, [&](Placement placement) {
        std::copy_n(&stocks_[parent * colours], colours, stocks.data());
        nodes.push_back({promise + place(stocks.data(), placement), parent, placement});
      });
    }
    const bool has_room = nodes.size() <= width;
    if (!has_room) {
      std::ranges::nth_element(nodes, nodes.begin() + static_cast<std::ptrdiff_t>(width),
                               std::greater{}, &Node::promise);
      nodes.resize(width);
      nodes.shrink_to_fit();
    }
    next_positions_.clear();
    stocks.resize(nodes.size() * colours);
    for (Stock* own = stocks.data(); const auto [promise, parent, placement] : nodes) {
      walker_.place(next_positions_.emplace_back(positions_[parent]), depth, placement);
      std::copy_n(&stocks_[parent * colours], colours, own);
      place(std::exchange(own, own + colours), placement);
    }
    positions_.swap(next_positions_);
    stocks_ = std::move(stocks);
    generations_.push_back(std::move(nodes));
    return has_room;
  }

  /// Adds a task for each node with `placed` pieces, the most promising first.
  void add_tasks(std::uint8_t tree, std::size_t placed, std::vector<Task>& tasks) const {
    std::vector<Node> leaves = generations_[placed - 1];
    std::ranges::sort(leaves, std::greater{}, &Node::promise);
    for (const Node& leaf : leaves) {
      Task& task = tasks.emplace_back(Task{tree, std::vector<Placement>(placed - 1)});
      for (std::size_t depth = task.path.size(), node = leaf.parent; depth-- > 0;
           node = generations_[depth][node].parent)
        task.path[depth] = generations_[depth][node].placement;
      task.add_branch(leaf.placement);
    }
  }

 private:
  struct Node {
    float promise = 0;
    std::uint32_t parent = 0;
    Placement placement;
  };

  float place(Stock* stocks, Placement placement) const {
    const Sides sides = turned(pieces_.sides[placement.piece], placement.turns);
    const auto beyond = [&](Side side) { return sides[side] == rim ? rim : Pairings::unmet; };
    return pairings_.place(stocks, sides, {sides[north], beyond(east), beyond(south), sides[west]});
  }

  const Pairings& pairings_ = Pairings::table();
  NumberedPieces pieces_;
  Walker walker_;
  std::vector<std::vector<Node>> generations_;
  // Of the last generation.
  std::vector<Position> positions_;
  std::vector<Stock> stocks_;  ///< By node and colour.
  std::vector<Position> next_positions_;
};

/// The depths of the tiers, deepest first.
std::vector<int> tier_depths(const Tree& tree, double width) {
  std::vector<int> depths;
  double wanted = smallest_subtree;
  for (int depth = tree.size.cells() - 1; depth > 0 && depths.size() < most_tiers; --depth) {
    const double nodes = tree.subtree_nodes[depth];
    if (nodes * width > largest_share * tree.estimated_nodes()) break;
    if (nodes < wanted) continue;
    depths.push_back(depth);
    wanted = nodes * tier_ratio;
  }
  return depths;
}

}  // namespace

std::vector<Task> promising_tasks(const Plan& plan) {
  const double solutions = 1 + expected_solutions(plan.puzzle, plan.hints).value_or(0);
  std::vector<std::vector<Task>> tiers(most_tiers + 1);
  for (std::size_t index = 0; index < plan.trees.size(); ++index) {
    const Tree& tree = plan.trees[index];
    const double width = std::clamp(
        tree.estimated_nodes() / solutions / (searched_nodes_per_beam_node * tree.size.cells()),
        1.0, widest);
    // A lone solution lies in the tiers too seldom to pay for them.
    const std::vector<int> depths = solutions >= 2 ? tier_depths(tree, width) : std::vector<int>{};
    Ranking ranking(plan, tree);
    // The first cell may take any corner piece in a hinted puzzle.
    ranking.descend(SIZE_MAX);
    int whole = 1;
    int placed = 1;
    const int deepest = depths.empty() ? 0 : depths.front();
    const int last_whole = tree.size.cells() / 2;
    for (; placed < deepest || (whole == placed && whole < last_whole); ++placed) {
      if (ranking.descend(static_cast<std::size_t>(width)) && whole == placed) ++whole;
    }
    for (std::size_t tier = 0; tier < depths.size() && depths[tier] > whole; ++tier)
      ranking.add_tasks(static_cast<std::uint8_t>(index), depths[tier], tiers[tier]);
    ranking.add_tasks(static_cast<std::uint8_t>(index), whole, tiers.back());
  }
  std::vector<Task> tasks;
  for (std::vector<Task>& tier : tiers) std::ranges::move(tier, std::back_inserter(tasks));
  return tasks;
}

}  // namespace tessarun::puzzle

// Estimates a search's nodes, solutions and speed from independent trials. A trial samples each
// tree as sampling.cpp does, which gives its size. Solutions are too rare for a sample to meet, so
// the real search then exhausts some sampled subtrees, and its finds are scaled by the number of
// nodes at their depth. The intervals are Student's, over the trials.

#include "common/puzzle/estimator.hpp"

#include <cmath>

#include "common/math/statistics.hpp"
#include "common/puzzle/expected_solutions.hpp"
#include "common/puzzle/inventory.hpp"
#include "common/puzzle/walker.hpp"
#include "common/system/clock.hpp"
#include "common/system/contract.hpp"

namespace tessarun::puzzle {
namespace {

// For the tuned search; the reference gets a hundredth. Subtrees are the size of real dives.
constexpr double subtree_nodes = 4e5;
constexpr int subtrees_per_trial = 60;
constexpr double hopeless_finds = 1e-9;
constexpr int walkers_per_sample = 3000;

Interval interval_of(const std::vector<double>& values) {
  const double mean = mean_of(values);
  if (mean == 0) return {};
  double squares = 0;
  for (const double value : values) squares += std::pow(value / mean - 1, 2);
  const auto count = static_cast<double>(values.size());
  // Trials are skewed to the right, so the margin is taken on a log scale.
  const double factor =
      std::exp(student_95(values.size() - 1) * std::sqrt(squares / (count - 1) / count));
  return {.value = mean, .low = mean / factor, .high = mean * factor};
}

}  // namespace

bool Estimator::advance(Task& task, Result& result, std::uint64_t /*budget*/) const {
  for (std::size_t tree = 0; tree < problem_.plan.trees.size(); ++tree)
    sample_tree(static_cast<std::uint8_t>(tree), KeyedRandom(problem_.seed, {task, tree}),
                result[task]);
  return true;
}

void Estimator::sample_tree(std::uint8_t index, KeyedRandom random, Trial& trial) const {
  const Plan& plan = problem_.plan;
  const Tree& tree = plan.trees[index];
  const double size = plan.method == Method::tuned ? subtree_nodes : subtree_nodes / 100;
  const auto small = std::find_if(tree.subtree_nodes.begin() + 1, tree.subtree_nodes.end(),
                                  [=](double nodes) { return nodes <= size; });
  Sample sample = sample_tree_of(plan, tree, walkers_per_sample, KeyedRandom(random.next()),
                                 static_cast<int>(small - tree.subtree_nodes.begin()));
  trial.nodes += sample.subtree_nodes[0] - 1;

  Findings found;
  int searched = 0;
  // Where no sample could meet a solution, the search is only there to be timed.
  const double expected = expected_solutions(plan.puzzle, plan.hints).value_or(HUGE_VAL);
  const bool is_hopeless =
      (expected + 1) * subtrees_per_trial < hopeless_finds * sample.nodes_at_depth;
  const auto most_nodes =
      static_cast<std::uint64_t>((is_hopeless ? 0.25 : 8) * size * subtrees_per_trial);
  const double start = steady_seconds();
  for (; searched < subtrees_per_trial && !sample.paths.empty() && found.nodes < most_nodes;
       ++searched) {
    std::swap(sample.paths.back(), sample.paths[random.next() % sample.paths.size()]);
    const std::vector<Placement>& path = sample.paths.back();
    puzzle::Task task{index, {path.begin(), path.end() - 1}};
    task.add_branch(path.back());
    sample.paths.pop_back();
    while (!kernel_.advance(task, found, static_cast<std::uint64_t>(5 * size)) &&
           found.nodes < most_nodes) {
    }
  }
  trial.search_seconds += steady_seconds() - start;
  trial.searched_nodes += found.nodes;
  if (searched == 0) return;
  trial.pictures += static_cast<double>(found.pictures) * sample.nodes_at_depth / searched;
  trial.searched_share += searched / sample.nodes_at_depth / static_cast<double>(plan.trees.size());
}

Estimate estimate_from(const Plan& plan, const Estimator::Result& trials) {
  TESSARUN_EXPECTS(trials.size() >= 2);
  constexpr double most = 1e300;
  const double solutions_per_picture = std::strtod(solution_count(plan, 1).c_str(), nullptr);
  std::vector<double> nodes;
  std::vector<double> solutions;
  Trial total;
  for (const auto& [number, trial] : trials) {
    nodes.push_back(trial.nodes);
    solutions.push_back(trial.pictures > 0 ? std::min(trial.pictures * solutions_per_picture, most)
                                           : 0);
    total.searched_share += trial.searched_share;
    total.searched_nodes += trial.searched_nodes;
    total.search_seconds += trial.search_seconds;
  }
  Estimate estimate{.nodes = interval_of(nodes),
                    .solutions = interval_of(solutions),
                    .nodes_per_second = static_cast<double>(total.searched_nodes + 1) /
                                        (total.search_seconds + 1e-9)};
  if (std::ranges::max(solutions) == most) estimate.solutions.high = HUGE_VAL;
  // The rule of three: a search of that share would hardly have missed more.
  if (estimate.solutions.value == 0 && total.searched_share > 0)
    estimate.solutions.high = std::min(3 * solutions_per_picture / total.searched_share, most);
  if (const auto expected = expected_solutions(plan.puzzle, plan.hints);
      expected && estimate.solutions.value == 0 && estimate.solutions.high > 0) {
    estimate.solutions.value = std::min(*expected, estimate.solutions.high);
    estimate.is_by_formula = true;
  }
  return estimate;
}

}  // namespace tessarun::puzzle

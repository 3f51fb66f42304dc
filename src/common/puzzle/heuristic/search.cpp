// Looks for the board with the most matched edges, by independent restarts. An attempt turns the
// puzzle at random, fills most of it without a mismatch by beam search, and backtracks over the
// rest with an allowance of mismatches, for a fixed number of nodes. The allowance is always below
// the mismatches of the task's best board, so every full board that it reaches is an improvement.

#include "common/puzzle/heuristic/search.hpp"

namespace tessarun::puzzle::heuristic {
namespace {

constexpr double prefix_share = 0.72;
constexpr std::uint64_t nodes_per_attempt = 10'000'000;

}  // namespace

HeuristicSearch::HeuristicSearch(Problem problem)
    : problem_(std::move(problem)), edges_(Board{problem_.puzzle.size}.edges()) {
  for (int turns = 0; turns < 4; ++turns) {
    OrientedPuzzle oriented(problem_.puzzle, problem_.hints, turns);
    if (oriented.size.width <= oriented.size.height) orientations_.push_back(std::move(oriented));
  }
}

void HeuristicSearch::begin_attempt(Task& task) const {
  KeyedRandom random(problem_.seed, {task.stream, task.attempts++});
  const OrientedPuzzle& oriented = orientations_[random.next() % orientations_.size()];
  const auto depth = static_cast<int>(prefix_share * oriented.size.cells());
  Path prefix = find_prefix(oriented, depth, random);
  // The beam's last row ignores what it leaves the next one, so it serves only as a look ahead.
  prefix.resize(std::max(static_cast<int>(prefix.size()) - oriented.size.width * 5 / 4, 0));
  // On a small board, a long depth-first phase can find a true solution.
  if (oriented.size.cells() < 100 && task.attempts % 2 == 0) prefix.resize(prefix.size() / 4);
  // A generous allowance is squandered early, so aim to beat a poor best by a wide margin.
  const int to_beat = edges_ - task.best_score - 1;
  const int allowance = std::min(
      to_beat, std::max(oriented.size.cells() / 10, to_beat - random.below(to_beat / 2 + 1)));
  task.oriented = &oriented;
  task.mismatch_search =
      std::make_shared<MismatchSearch>(oriented, std::move(prefix), allowance, random);
  task.nodes_left = nodes_per_attempt;
}

bool HeuristicSearch::advance(Task& task, Result& result, std::uint64_t budget) const {
  if (!task.mismatch_search) {
    begin_attempt(task);
    ++result.attempts;
  }
  const std::uint64_t nodes = task.mismatch_search->advance(std::min(budget, task.nodes_left));
  result.nodes += nodes;
  task.nodes_left -= nodes;
  const bool is_over = task.nodes_left == 0 || task.mismatch_search->is_over();
  if (is_over || task.best_score < 0 ||
      std::ssize(task.mismatch_search->best()) == task.oriented->size.cells()) {
    Board board = task.oriented->completed(task.mismatch_search->best(), problem_.puzzle);
    const int score = board.matched_edges();
    task.best_score = std::max(task.best_score, score);
    merge(result, {score, std::move(board)});
  }
  if (is_over) task.mismatch_search.reset();
  return task.best_score == edges_;
}

void HeuristicSearch::merge(Result& result, Result other) {
  result.nodes += other.nodes;
  result.attempts += other.attempts;
  if (other.score <= result.score) return;
  result.score = other.score;
  result.best = std::move(other.best);
}

}  // namespace tessarun::puzzle::heuristic

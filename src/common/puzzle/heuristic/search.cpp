#include "common/puzzle/heuristic/search.hpp"

#include "common/system/clock.hpp"

namespace tessarun::puzzle::heuristic {

HeuristicSearch::HeuristicSearch(Problem problem)
    : problem_(std::move(problem)), edges_(Board{problem_.puzzle.size}.edges()) {
  for (int turns = 0; turns < 4; ++turns) {
    OrientedPuzzle oriented(problem_.puzzle, problem_.hints, turns);
    if (oriented.size.width <= oriented.size.height) orientations_.push_back(std::move(oriented));
  }
}

// Near a solution, the whole beam goes to boards that could beat the best. Far from one, twice that
// many mismatches leave the yield of lower scores as it is.
int HeuristicSearch::allowance(int best_score) const {
  const int to_beat = edges_ - best_score - 1;
  // A lone mismatch would leave two colours with an odd number of sides.
  const bool are_all_even = std::ranges::all_of(NumberedPieces(problem_.puzzle).stocks,
                                                [](Stock stock) { return stock.sides % 2 == 0; });
  return to_beat == 1 && are_all_even ? 0 : 2 * to_beat;
}

bool HeuristicSearch::advance(Task& task, Result& result, std::uint64_t budget) const {
  const double start = steady_seconds();
  KeyedRandom random(problem_.seed, {task.number});
  const OrientedPuzzle& oriented = orientations_[random.next() % orientations_.size()];
  if (!task.beam)
    task.beam =
        std::make_shared<BeamSearch>(oriented, task.width, allowance(task.best_score), random);
  std::uint64_t nodes = 0;
  while (nodes < budget && !task.beam->is_over()) nodes += task.beam->advance();
  result.nodes += nodes;
  const double seconds = steady_seconds() - start;
  result.core_seconds += seconds;
  task.seconds += seconds;
  if (!task.beam->is_over()) return false;
  merge(result, {.attempts = 1, .widest = {task.width, task.seconds}});
  if (const auto path = task.beam->best()) {
    Board board = oriented.board_of(*path, problem_.puzzle);
    const int score = board.matched_edges();
    merge(result, {.score = score, .best = std::move(board), .yield = {{score, 1}}});
  }
  task.beam.reset();
  return true;
}

void HeuristicSearch::merge(Result& result, Result other) {
  result.nodes += other.nodes;
  result.attempts += other.attempts;
  result.core_seconds += other.core_seconds;
  result.widest = std::max(result.widest, other.widest);
  for (const auto& [score, attempts] : other.yield) result.yield[score] += attempts;
  if (other.score <= result.score) return;
  result.score = other.score;
  result.best = std::move(other.best);
}

}  // namespace tessarun::puzzle::heuristic

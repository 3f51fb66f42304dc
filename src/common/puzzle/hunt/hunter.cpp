#include "common/puzzle/hunt/hunter.hpp"

#include "common/puzzle/hunt/opening.hpp"

namespace tessarun::puzzle::hunt {
namespace {

constexpr double opening_share = 0.72;
constexpr std::uint64_t nodes_per_attempt = 10'000'000;

}  // namespace

Hunter::Hunter(Problem problem)
    : problem_(std::move(problem)), edges_(Board{problem_.puzzle.size}.edges()) {
  for (int turns = 0; turns < 4; ++turns) {
    Terrain terrain(problem_.puzzle, problem_.hints, turns);
    if (terrain.size.width <= terrain.size.height) terrains_.push_back(std::move(terrain));
  }
}

void Hunter::begin_attempt(Task& task) const {
  KeyedRandom random(problem_.seed, {task.stream, task.attempts++});
  const Terrain& terrain = terrains_[random.next() % terrains_.size()];
  const auto depth = static_cast<int>(opening_share * terrain.size.cells());
  Path opening = find_opening(terrain, depth, random);
  // The beam's last row ignores what it leaves the next one, so it serves only as a look ahead.
  opening.resize(std::max(static_cast<int>(opening.size()) - terrain.size.width * 5 / 4, 0));
  // On a small board, a long endgame can find a true solution.
  if (terrain.size.cells() < 100 && task.attempts % 2 == 0) opening.resize(opening.size() / 4);
  // A generous allowance is squandered early, so a poor best is beaten by a wide margin if
  // possible.
  const int to_beat = edges_ - task.best_score - 1;
  const int allowance = std::min(
      to_beat, std::max(terrain.size.cells() / 10, to_beat - random.below(to_beat / 2 + 1)));
  task.terrain = &terrain;
  task.endgame = std::make_shared<Endgame>(terrain, std::move(opening), allowance, random);
  task.nodes_left = nodes_per_attempt;
}

bool Hunter::advance(Task& task, Result& result, std::uint64_t budget) const {
  if (!task.endgame) {
    begin_attempt(task);
    ++result.attempts;
  }
  const std::uint64_t nodes = task.endgame->advance(std::min(budget, task.nodes_left));
  result.nodes += nodes;
  task.nodes_left -= nodes;
  const bool is_over = task.nodes_left == 0 || task.endgame->is_over();
  if (is_over || task.best_score < 0 ||
      std::ssize(task.endgame->best()) == task.terrain->size.cells()) {
    Board board = task.terrain->completed(task.endgame->best(), problem_.puzzle);
    const int score = board.matched_edges();
    task.best_score = std::max(task.best_score, score);
    merge(result, {score, std::move(board)});
  }
  if (is_over) task.endgame.reset();
  return task.best_score == edges_;
}

void Hunter::merge(Result& result, Result other) {
  result.nodes += other.nodes;
  result.attempts += other.attempts;
  if (other.score <= result.score) return;
  result.score = other.score;
  result.best = std::move(other.best);
}

}  // namespace tessarun::puzzle::hunt

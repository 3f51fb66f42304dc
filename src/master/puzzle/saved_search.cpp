#include "master/puzzle/saved_search.hpp"

#include <fmt/core.h>

#include "common/puzzle/layouts.hpp"

namespace tessarun::master {

puzzle::heuristic::HeuristicSearch::Result read_search(Unsealed& file) {
  puzzle::heuristic::HeuristicSearch::Result found;
  read_stored(file, found);
  if (file.version > 1) read_stored(file, found.yield, found.core_seconds);
  const auto [width, height] = found.best.size;
  if (std::min(width, height) < 0 || std::max(width, height) > puzzle::max_side ||
      std::ssize(found.best.tiles) != found.best.size.cells() ||
      (found.score >= 0 && found.score != found.best.matched_edges()) ||
      !(found.core_seconds >= 0 && found.core_seconds < 1e18)) {
    file.refuse_as_damaged();
  }
  return found;
}

void write_search(std::streambuf& file, const puzzle::heuristic::HeuristicSearch::Result& found) {
  write_stored(file, found);
  write_stored(file, found.yield, found.core_seconds);
}

std::optional<double> describe_search(Unsealed& file, Outcome& outcome) {
  const puzzle::heuristic::HeuristicSearch::Result found = read_search(file);
  outcome.result.insert(outcome.result.end(), {{"matched_edges", found.score},
                                               {"edges", found.best.edges()},
                                               {"attempts", found.attempts}});
  outcome.summary.emplace_back(
      "score", fmt::format("{} of {} edges, after {} attempts", found.score, found.best.edges(),
                           found.attempts));
  return std::nullopt;
}

}  // namespace tessarun::master

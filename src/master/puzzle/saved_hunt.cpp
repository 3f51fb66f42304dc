#include "master/puzzle/saved_hunt.hpp"

#include <fmt/core.h>

#include "common/base/payload.hpp"

namespace tessarun::master {

puzzle::hunt::Hunter::Result read_hunt(Unsealed& file) {
  puzzle::hunt::Hunter::Result found;
  read_payload(file, found);
  const auto [width, height] = found.best.size;
  if (std::min(width, height) < 0 || std::max(width, height) > puzzle::max_side ||
      std::ssize(found.best.tiles) != found.best.size.cells() ||
      (found.score >= 0 && found.score != found.best.matched_edges())) {
    file.refuse_as_damaged();
  }
  return found;
}

std::optional<double> describe_hunt(Unsealed& file, Outcome& outcome) {
  const puzzle::hunt::Hunter::Result found = read_hunt(file);
  outcome.result.insert(outcome.result.end(), {{"matched_edges", found.score},
                                               {"edges", found.best.edges()},
                                               {"attempts", found.attempts}});
  outcome.summary.emplace_back(
      "score", fmt::format("{} of {} edges, after {} attempts", found.score, found.best.edges(),
                           found.attempts));
  return std::nullopt;
}

}  // namespace tessarun::master

#pragma once

#include "common/base/payload.hpp"
#include "common/puzzle/hunt/hunter.hpp"
#include "master/driver.hpp"

namespace tessarun::master {

/// Its payload is a Hunter::Result. A change to that needs a new version and a migration.
inline constexpr SealedFormat hunt_checkpoint_format{"TESSHUNT", "puzzle search checkpoint", 1};

inline std::optional<double> describe_hunt(Unsealed& file, Outcome& outcome) {
  puzzle::hunt::Hunter::Result found;
  read_payload(file, found);
  outcome.result.insert(outcome.result.end(), {{"matched_edges", found.score},
                                               {"edges", found.best.edges()},
                                               {"attempts", found.attempts}});
  outcome.summary.emplace_back("score", std::to_string(found.score) + " of " +
                                            std::to_string(found.best.edges()) + " edges, after " +
                                            std::to_string(found.attempts) + " attempts");
  return std::nullopt;
}

}  // namespace tessarun::master

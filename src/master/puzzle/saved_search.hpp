#pragma once

#include "common/puzzle/heuristic/search.hpp"
#include "common/store/sealed_file.hpp"
#include "master/app/driver.hpp"

namespace tessarun::master {

/// Its payload is a HeuristicSearch::Result. A change to that needs a new version and a migration.
inline constexpr SealedFormat search_checkpoint_format{"TESSHUNT", "puzzle search checkpoint", 1};

/// Throws InputError.
[[nodiscard]] puzzle::heuristic::HeuristicSearch::Result read_search(Unsealed& file);

std::optional<double> describe_search(Unsealed& file, Outcome& outcome);

}  // namespace tessarun::master

#pragma once

#include "common/puzzle/heuristic/search.hpp"
#include "common/store/sealed_file.hpp"
#include "master/app/driver.hpp"

namespace tessarun::master {

/// Its payload is a HeuristicSearch::Result.
inline constexpr SealedFormat search_checkpoint_format{.magic = "TESSHUNT",
                                                       .noun = "puzzle search checkpoint",
                                                       .version = 2,
                                                       .oldest = 1,
                                                       .last_without_fields = 1};

/// Throws InputError.
[[nodiscard]] puzzle::heuristic::HeuristicSearch::Result read_search(Unsealed& file);

void write_search(std::streambuf& file, const puzzle::heuristic::HeuristicSearch::Result& found);

std::optional<double> describe_search(Unsealed& file, Outcome& outcome);

}  // namespace tessarun::master

#include "master/radiosity/saved_bake.hpp"

#include <fmt/core.h>

#include "common/text/text.hpp"

namespace tessarun::master {

void SavedBake::read(Unsealed& file) {
  read_stored(file, isa, is_finished, state, findings, batches);
  if (file.version > 1) read_stored(file, lit_backs, cpu_makers);
  if (isa > Isa::avx512) file.refuse_as_damaged();
}

// How many passes remain depends on what they find.
std::optional<double> describe_bake(Unsealed& file, Outcome& outcome) {
  SavedBake bake;
  bake.read(file);
  outcome.result.insert(outcome.result.end(), {{"pass", bake.state.round},
                                               {"batches_left", bake.batches.size()},
                                               {"ray_isa", name_of(bake.isa)}});
  outcome.summary.emplace_back("rays", fmt::format("cast with {}", name_of(bake.isa)));
  if (bake.is_finished) return 1;
  outcome.summary.emplace_back(
      "progress", bake.batches.empty()
                      ? fmt::format("about to begin pass {}", bake.state.round)
                      : fmt::format("in pass {}, with {} rays cast and {} batches left",
                                    bake.state.round, bake.findings.rays, bake.batches.size()));
  return std::nullopt;
}

}  // namespace tessarun::master

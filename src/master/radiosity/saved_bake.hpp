#pragma once

#include "common/radiosity/layouts.hpp"
#include "master/app/driver.hpp"

namespace tessarun::master {

/// A change to what is stored, or to the meaning of the solver's rounds, needs a new version.
inline constexpr SealedFormat radiosity_checkpoint_format{.magic = "TESSRADI",
                                                          .noun = "radiosity checkpoint",
                                                          .version = 2,
                                                          .oldest = 1,
                                                          .last_without_fields = 1};

/// The payload of a checkpoint.
struct SavedBake {
  Isa isa = Isa::portable;
  bool is_finished = false;
  radiosity::Solver::State state;
  /// Of the round in hand. Both are empty between rounds.
  radiosity::Findings findings;
  std::vector<radiosity::Batch> batches;
  std::vector<std::uint32_t> lit_backs;  ///< As Model::lit_backs.
  std::string cpu_makers;

  /// Throws InputError.
  void read(Unsealed& file);
};

std::optional<double> describe_bake(Unsealed& file, Outcome& outcome);

}  // namespace tessarun::master

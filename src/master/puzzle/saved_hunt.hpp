#pragma once

#include "common/base/sealed_file.hpp"
#include "common/puzzle/hunt/hunter.hpp"
#include "master/driver.hpp"

namespace tessarun::master {

/// Its payload is a Hunter::Result. A change to that needs a new version and a migration.
inline constexpr SealedFormat hunt_checkpoint_format{"TESSHUNT", "puzzle search checkpoint", 1};

/// Throws InputError.
[[nodiscard]] puzzle::hunt::Hunter::Result read_hunt(Unsealed& file);

std::optional<double> describe_hunt(Unsealed& file, Outcome& outcome);

}  // namespace tessarun::master

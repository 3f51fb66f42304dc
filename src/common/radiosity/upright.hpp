#pragma once

#include <optional>

#include "common/radiosity/problem.hpp"

namespace tessarun::radiosity {

/// The axis, 1 for y or 2 for z, on which the model plainly stands, if that is not its `up`.
[[nodiscard]] std::optional<int> other_up_axis(const Problem& problem);

}  // namespace tessarun::radiosity

#pragma once

#include <vector>

#include "common/radiosity/problem.hpp"

namespace tessarun::radiosity {

/// The emitting patches that lie wholly in earlier ones, as when a lamp was exported twice. A ray
/// finds only one of two such faces, whereas light sampling would count both.
[[nodiscard]] std::vector<std::uint32_t> covered_emitters(const Problem& problem);

}  // namespace tessarun::radiosity

#pragma once

#include <span>

#include "common/radiosity/shadow_edges.hpp"

namespace tessarun::radiosity {

/// The patches, in order, whose backs emit or may get light. All of `traced`'s must be fronts.
[[nodiscard]] std::vector<std::uint32_t> find_lit_backs(const TracedScene& traced,
                                                        std::span<const ShadowEdge> shadow_edges);

}  // namespace tessarun::radiosity

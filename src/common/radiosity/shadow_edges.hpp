#pragma once

#include <vector>

#include "common/radiosity/batch.hpp"
#include "common/radiosity/gather/traced_scene.hpp"
#include "common/system/threads.hpp"

namespace tessarun::radiosity {

struct ShadowEdge {
  Contact line;
  bool is_on_back = false;
  Vector32 lit_point;  ///< In the sun beside it, and just above the face.
};

/// The longest lines along which a sun's light ends on a patch that reflects.
[[nodiscard]] std::vector<ShadowEdge> find_shadow_edges(const TracedScene& traced,
                                                        Threads& threads);

}  // namespace tessarun::radiosity

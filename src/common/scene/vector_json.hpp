#pragma once

#include "common/scene/vector.hpp"
#include "common/text/json.hpp"

namespace tessarun::scene {

[[nodiscard]] inline Json json_of(Vector vector) {
  return Json::array({vector.x, vector.y, vector.z});
}

}  // namespace tessarun::scene

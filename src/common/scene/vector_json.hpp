#pragma once

#include "common/base/json.hpp"
#include "common/scene/vector.hpp"

namespace tessarun::scene {

[[nodiscard]] inline Json json_of(Vector vector) {
  return Json::array({vector.x, vector.y, vector.z});
}

}  // namespace tessarun::scene

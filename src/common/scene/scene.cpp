#include "common/scene/scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::scene {

void set_unit(Scene& scene, double metres) {
  scene.unit_metres = metres;
  for (Lamp& lamp : scene.lamps)
    lamp.intensity = lamp.intensity / static_cast<float>(metres * metres);
}

void exclude(Scene& scene, const std::vector<std::string>& names) {
  std::vector<bool> is_excluded(scene.objects.size());
  for (const std::string& name : names) {
    const auto found = std::ranges::find(scene.objects, printable(name), printable);
    if (found == scene.objects.end()) {
      throw InputError(fmt::format("--exclude names {}, but the objects are {}", quoted_word(name),
                                   some_of(scene.objects)));
    }
    is_excluded[found - scene.objects.begin()] = true;
  }
  std::erase_if(scene.triangles,
                [&](const auto& triangle) { return is_excluded[triangle.object]; });
}

}  // namespace tessarun::scene

#include "common/scene/scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::scene {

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

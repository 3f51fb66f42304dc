#include "common/scene/files/gltf/nodes.hpp"

#include <fmt/format.h>

#include <numbers>

#include "common/text/text.hpp"

namespace tessarun::scene::gltf {
namespace {

void set_cone(Lamp& lamp, const tinygltf::SpotLight& spot) {
  constexpr float narrowest_fade = 1e-6F;  // Keeps the two apart, for whoever divides by the gap.
  const double outer = std::clamp(spot.outerConeAngle, 0.0, std::numbers::pi);
  lamp.inner_cosine = static_cast<float>(std::cos(std::clamp(spot.innerConeAngle, 0.0, outer)));
  lamp.outer_cosine =
      std::min(static_cast<float>(std::cos(outer)), lamp.inner_cosine - narrowest_fade);
}

}  // namespace

void add_light(const Document& document, const PlacedNode& node, SceneBuilder& builder) {
  const tinygltf::Model& model = document.model();
  const auto& reference = extension(model.nodes[node.index].extensions, "KHR_lights_punctual");
  if (!reference.Has("light")) return;
  const int index = index_in(member(reference, "light"));
  const tinygltf::Light& light = document.item(model.lights, index, "light");
  const std::string name = light.name.empty() ? fmt::format("light {}", index) : light.name;

  const auto colour = document.numbers_or(light.color, {1, 1, 1}, "light's colour");
  const Vector power = Vector{colour[0], colour[1], colour[2]} * light.intensity;
  if (!is_finite(power) || largest(-power) > 0 || largest(power) > brightest_light) {
    document.refuse("the intensity of " + quoted_word(name) + " is negative or overflows");
  }
  if (largest(power) == 0) return;

  const Vector position = node.world.origin;
  const Vector axis = light.type == "point" ? Vector{0, 0, -1} : unit(-node.world.axes[2]);
  if (!is_finite(position) || length(position) > largest_coordinate || !is_finite(axis) ||
      length(axis) == 0) {
    document.refuse("the transform of " + quoted_word(name) + " is zero or overflows");
  }
  if (light.type == "directional") {
    builder.add(Sun{-axis, power.as<float>()});
  } else if (light.type == "point" || light.type == "spot") {
    Lamp lamp{position, power.as<float>(), axis};
    if (light.type == "spot") set_cone(lamp, light.spot);
    lamp.range = std::max(light.range, 0.0);
    builder.add(lamp);
  } else {
    builder.note("lights of an unknown type were left out", name);
  }
}

}  // namespace tessarun::scene::gltf

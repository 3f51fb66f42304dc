#include "common/scene/files/gltf/nodes.hpp"

#include <fmt/format.h>

#include <numbers>

#include "common/text/text.hpp"

namespace tessarun::scene::gltf {
namespace {

void set_cone(Lamp& lamp, const Value& spot) {
  constexpr float narrowest_fade = 1e-6F;  // Keeps the two apart, for whoever divides by the gap.
  const double outer = std::clamp(number_or(member(spot, "outerConeAngle"), std::numbers::pi / 4),
                                  0.0, std::numbers::pi);
  lamp.inner_cosine = static_cast<float>(
      std::cos(std::clamp(number_or(member(spot, "innerConeAngle"), 0), 0.0, outer)));
  lamp.outer_cosine =
      std::min(static_cast<float>(std::cos(outer)), lamp.inner_cosine - narrowest_fade);
}

}  // namespace

void add_light(const Document& document, const PlacedNode& node, SceneBuilder& builder) {
  const spec::Model& model = document.model();
  const auto& reference = member(model.nodes[node.index].extensions, "KHR_lights_punctual");
  if (!reference.contains("light")) return;
  const int index = index_in(member(reference, "light"));
  const Value& light = document.item(model.lights, index, "light");
  const std::string name = text_or(member(light, "name"), fmt::format("light {}", index));
  const std::string type = text_or(member(light, "type"));

  const auto colour =
      document.numbers_or(numbers_in(member(light, "color")), {1, 1, 1}, "light's colour");
  const Vector power =
      Vector{colour[0], colour[1], colour[2]} * number_or(member(light, "intensity"), 1);
  if (!is_finite(power) || largest(-power) > 0 || largest(power) > brightest_light) {
    document.refuse("the intensity of " + quoted_word(name) + " is negative or overflows");
  }
  if (largest(power) == 0) return;

  const Vector position = node.world.origin;
  const Vector axis = type == "point" ? Vector{0, 0, -1} : unit(-node.world.axes[2]);
  if (!is_finite(position) || length(position) > largest_coordinate || !is_finite(axis) ||
      length(axis) == 0) {
    document.refuse("the transform of " + quoted_word(name) + " is zero or overflows");
  }
  if (type == "directional") {
    builder.add(Sun{-axis, power.as<float>()});
  } else if (type == "point" || type == "spot") {
    Lamp lamp{position, power.as<float>(), axis};
    if (type == "spot") set_cone(lamp, member(light, "spot"));
    lamp.range = std::max(number_or(member(light, "range"), 0), 0.0);
    builder.add(lamp);
  } else {
    builder.note("lights of an unknown type were left out", name);
  }
}

}  // namespace tessarun::scene::gltf

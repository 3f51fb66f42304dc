#include "common/radiosity/layouts.hpp"
#include "master/released/inputs.hpp"

namespace tessarun {

template <>
struct StoredLayout<radiosity::Patch>
    : Packed<&radiosity::Patch::corners, &radiosity::Patch::normal, &radiosity::Patch::area,
             &radiosity::Patch::material> {};
template <>
struct StoredLayout<radiosity::Pane>
    : Packed<&radiosity::Pane::corners, &radiosity::Pane::transmittance> {};
template <>
struct StoredLayout<scene::Material>
    : Packed<&scene::Material::reflectance, &scene::Material::emission,
             &scene::Material::transmittance> {};
template <>
struct StoredLayout<radiosity::Lamp>
    : Packed<&radiosity::Lamp::position, &radiosity::Lamp::axis, &radiosity::Lamp::intensity,
             &radiosity::Lamp::inner_cosine, &radiosity::Lamp::outer_cosine> {};
template <>
struct StoredLayout<radiosity::Sun>
    : Packed<&radiosity::Sun::direction, &radiosity::Sun::irradiance> {};

Bytes master::released::radiosity_inputs(const radiosity::Model& model,
                                         const radiosity::Accuracy& accuracy,
                                         const std::vector<radiosity::Sensor>& sensors) {
  const radiosity::Problem& problem = model.problem;
  Bytes bytes =
      class_head + stored_bytes(problem.patches, problem.panes, problem.materials, problem.lamps,
                                problem.suns, problem.sky, problem.up, problem.seed,
                                static_cast<std::uint8_t>(problem.method),
                                static_cast<std::uint8_t>(Isa::portable), model.object_areas,
                                accuracy.tolerance, accuracy.most_samples);
  for (const auto& [position, normal] : sensors)
    bytes +=
        stored_bytes(std::array{position.x, position.y, position.z, normal.x, normal.y, normal.z});
  return bytes;
}

}  // namespace tessarun

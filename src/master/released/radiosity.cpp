#include "common/radiosity/layouts.hpp"
#include "master/released/inputs.hpp"

namespace tessarun {
namespace {

struct FirstMaterial {
  scene::Rgb reflectance;
  scene::Rgb emission;
  float transmittance = 0;
};

}  // namespace

template <>
struct StoredLayout<FirstMaterial>
    : Packed<&FirstMaterial::reflectance, &FirstMaterial::emission, &FirstMaterial::transmittance> {
};

template <>
struct StoredLayout<radiosity::Patch>
    : Packed<&radiosity::Patch::corners, &radiosity::Patch::normal, &radiosity::Patch::area,
             &radiosity::Patch::material> {};
template <>
struct StoredLayout<radiosity::Pane> : Packed<&radiosity::Pane::corners, &radiosity::Pane::open> {};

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
  std::vector<FirstMaterial> materials(problem.materials.size());
  std::ranges::transform(problem.materials, materials.begin(), [](const scene::Material& material) {
    return FirstMaterial{material.reflectance, material.emission, material.transmittance.x};
  });
  Bytes bytes =
      class_head + stored_bytes(problem.patches, problem.panes, materials, problem.lamps,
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

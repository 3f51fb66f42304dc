#include <fmt/core.h>

#include "common/render/layouts.hpp"
#include "common/render/sequence/frame_sequence.hpp"
#include "common/store/checksum.hpp"
#include "master/released/inputs.hpp"

namespace tessarun {

template <>
struct StoredLayout<render::Facet>
    : Packed<&render::Facet::at_corners, &render::Facet::normal, &render::Facet::area,
             &render::Facet::material, &render::Facet::part> {};
template <>
struct StoredLayout<render::Material>
    : Packed<&render::Material::albedo, &render::Material::emission> {};
template <>
struct StoredLayout<render::Light>
    : Packed<&render::Light::position, &render::Light::inverse_range_squared,
             &render::Light::intensity, &render::Light::cone_scale, &render::Light::axis,
             &render::Light::cone_offset> {};
template <>
struct StoredLayout<scene::Transform> : Packed<&scene::Transform::axes, &scene::Transform::origin> {
};
template <>
struct StoredLayout<render::View>
    : Fields<&render::View::lens, &render::View::lights, &render::View::parts> {};
template <>
struct StoredLayout<scene::Corners32> : Packed<> {};

Bytes master::released::render_inputs(const render::Geometry& geometry,
                                      const render::FrameSequence& sequence) {
  const render::SequenceOptions& options = sequence.options();
  const render::Shading& shading = sequence.shading();
  const Bytes problem =
      class_head + class_head +
      stored_bytes(geometry.triangles, geometry.facets, geometry.materials, geometry.part_starts,
                   geometry.is_baked) +
      class_head +
      stored_bytes(shading.gain, shading.ambient, shading.ambient_source, shading.up,
                   shading.background, shading.samples, shading.shadows,
                   static_cast<std::uint8_t>(shading.method), image::Format::none, options.width,
                   options.height, options.frames_per_second, Isa::portable);
  return stored_bytes(hash_of(problem)) +
         fmt::format("{} {} {} {} {} ", options.frames, options.seed, options.lights,
                     sequence.step_seconds(), options.path == "fly") +
         sequence.keyframes() + stored_bytes(sequence.view_with_own_lights(0)) +
         stored_bytes(sequence.view_with_own_lights(options.frames - 1));
}

}  // namespace tessarun

#include "common/render/tiles/looks.hpp"

namespace tessarun::render {
namespace {

Look look_along(const RenderContext& context, const scene::RayScene::Hit& hit,
                const scene::Incidence& ray) {
  const Geometry& geometry = context.geometry;
  const Facet& facet = geometry.facets[hit.triangle];
  const Finish& finish = geometry.finishes[facet.finish];
  Vector32 normal = facet.normal;
  std::array<Vector32, 2> gradients = finish.gradients;
  if (facet.part != 0) {
    const scene::Transform& turn = context.frame.normal_turns[facet.part - 1];
    normal = unit(turn.of_direction(normal.as<double>())).as<float>();
    for (Vector32& gradient : gradients)
      gradient = turn.of_direction(gradient.as<double>()).as<float>();
  }
  const scene::Mixture mixture = geometry.surfaces.at(
      finish.surface, footprint_of(finish.places, gradients, normal, ray, hit.u, hit.v),
      blend(finish.tints, {1.0 - hit.u - hit.v, hit.u, hit.v}));
  const bool emits =
      dot(normal, ray.direction) <= 0 || geometry.surfaces[finish.surface].emits_from_back;
  if (finish.is_opaque)
    return {mixture.reflected.as<float>(), emits ? mixture.emitted.as<float>() : Rgb{}};

  scene::Material material = mixture.material(false);
  Rgb through{1, 1, 1};
  float sheen = 0;
  if (material.glazing > 0) {
    scene::Pane pane = pane_of(material, normal);
    pane.is_half = finish.is_half;
    through = pane.passed(unit(ray.direction));
    // What glass reflects at a slant is drawn as matt grey, which gives a clear object its outline.
    pane.transmittance = {1, 1, 1};
    sheen = (1 - pane.passed(unit(ray.direction)).x) / 2;
    if (finish.is_half) share_with_other_face(material);
  }
  return {material.reflectance * material.coverage + Rgb{1, 1, 1} * (sheen * material.glazing),
          emits ? material.emission * material.coverage : Rgb{}, through * (1 - material.coverage)};
}

}  // namespace

Look look_at(const RenderContext& context, const scene::RayScene::Hit& hit, Vector32 direction) {
  const Lens& lens = context.frame.view.lens;
  const float step = 1 / std::sqrt(static_cast<float>(context.shading.samples));
  return look_along(context, hit,
                    {direction, hit.distance, {lens.across * step, lens.down * step}});
}

void look_at(const RenderContext& context, RTCRayHit16& packet, PacketLooks& looks) {
  const Geometry& geometry = context.geometry;
  for (int lane = 0; lane < scene::packet_size; ++lane) {
    const Vector32 direction = scene::direction_of(packet.ray, lane);
    std::optional<scene::RayScene::Hit> hit = scene::hit_of(packet, lane);
    looks.has_finish[lane] = 0;
    for (int layer = 1; hit && geometry.facets[hit->triangle].finish != no_finish; ++layer) {
      const auto [albedo, emission, passed] = look_at(context, *hit, direction);
      if (passed == Rgb{1, 1, 1} && sum(emission) == 0 && layer < scene::most_layers) {
        hit = context.rays.first_hit(context.frame.view.lens.eye, direction, hit->beyond(),
                                     HUGE_VALF, 0, geometry.camera_rays());
        continue;
      }
      looks.has_finish[lane] = -1;
      for (int channel = 0; channel < 3; ++channel) {
        looks.albedo[channel][lane] = albedo[channel];
        looks.emission[channel][lane] = emission[channel];
        looks.passed[channel][lane] = passed[channel];
      }
      break;
    }
    packet.hit.primID[lane] = hit ? hit->triangle : scene::no_triangle;
    if (!hit) continue;
    packet.ray.tfar[lane] = hit->distance;
    packet.hit.u[lane] = hit->u;
    packet.hit.v[lane] = hit->v;
  }
}

Rgb passed_from(const RenderContext& context, Vector32 origin, Vector32 direction,
                std::optional<scene::RayScene::Hit> hit) {
  const Geometry& geometry = context.geometry;
  Rgb share{1, 1, 1};
  for (int layer = 0; hit; ++layer) {
    const std::uint32_t finish = geometry.facets[hit->triangle].finish;
    if (finish == no_finish || geometry.finishes[finish].is_opaque || layer == scene::most_layers)
      return {};
    share = share * look_along(context, *hit, {direction, hit->distance}).passed;
    if (largest(share) < scene::least_visible_share) return {};
    // Near its start, a ray's distances are too small for their share alone to clear a face.
    hit = context.rays.first_hit(origin, direction,
                                 hit->beyond() + shadow_gap / 8 / length(direction), shadow_reach);
  }
  return share;
}

std::array<PacketLooks::Column, 3> passed_from(const RenderContext& context, RTCRayHit16& packet) {
  context.rays.intersect(packet, scene::RayScene::Rays::coherent);
  const RTCRay16& rays = packet.ray;
  std::array<PacketLooks::Column, 3> shares{};
  for (int lane = 0; lane < scene::packet_size; ++lane) {
    const Rgb share = passed_from(context, {rays.org_x[lane], rays.org_y[lane], rays.org_z[lane]},
                                  scene::direction_of(rays, lane), scene::hit_of(packet, lane));
    for (int channel = 0; channel < 3; ++channel) shares[channel][lane] = share[channel];
  }
  return shares;
}

}  // namespace tessarun::render

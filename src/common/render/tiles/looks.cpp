#include "common/render/tiles/looks.hpp"

namespace tessarun::render {
namespace {

/// A facet with a finish where a ray hits it, turned as its part has moved.
struct Spot {
  Spot(const RenderContext& context, const scene::RayScene::Hit& hit, const scene::Incidence& ray)
      : facet(context.geometry.facets[hit.triangle]),
        finish(context.geometry.finishes[facet.finish]),
        surfaces(context.geometry.surfaces),
        weights{1.0 - hit.u - hit.v, hit.u, hit.v},
        normal(facet.normal),
        gradients(finish.gradients) {
    if (facet.part != 0) {
      const scene::Transform& turn = context.frame.normal_turns[facet.part - 1];
      normal = unit(turn.of_direction(normal.as<double>())).as<float>();
      for (Vector32& gradient : gradients)
        gradient = turn.of_direction(gradient.as<double>()).as<float>();
    }
    footprint = footprint_of(finish.places, gradients, normal, ray, hit.u, hit.v);
  }

  const Facet& facet;
  const Finish& finish;
  const scene::FilteredSurfaces& surfaces;
  scene::Weights weights;
  Vector32 normal;
  std::array<Vector32, 2> gradients;
  scene::Footprint footprint;
};

/// The tangent is the way in which the map's x grows along the face, made square to the smooth
/// normal. The bitangent is square to both, on the side of the map's top, as in MikkTSpace.
Vector32 mapped_normal(const Spot& spot, Vector32 smooth) {
  const scene::Texture& map = spot.surfaces[spot.finish.surface].normal_map;
  const auto [x, y] = map.point_at(spot.finish.places[0]);
  Vector rightward;
  Vector downward;
  for (int corner = 1; corner < 3; ++corner) {
    const auto [across, down] = map.point_at(spot.finish.places[corner]);
    rightward += spot.gradients[corner - 1].as<double>() * (across - x);
    downward += spot.gradients[corner - 1].as<double>() * (down - y);
  }
  const Vector normal = unit(smooth.as<double>());
  const double hand = dot(cross(downward, rightward), spot.normal.as<double>()) < 0 ? -1 : 1;
  const Vector tangent = unit(cross(normal, downward)) * hand;
  const Vector32 texel = spot.surfaces.normal_at(spot.finish.surface, spot.footprint);
  const Vector32 bent =
      (tangent * texel.x + cross(normal, tangent) * (hand * texel.y) + normal * texel.z)
          .as<float>();
  // A face whose corners share a place in the map has no tangent.
  return dot(bent, bent) > 1e-6F ? bent : Vector32{};
}

/// Without what only a camera's ray needs.
Look look_of(const Spot& spot, Vector32 direction) {
  const Finish& finish = spot.finish;
  const scene::Mixture mixture =
      spot.surfaces.at(finish.surface, spot.footprint, blend(finish.tints, spot.weights));
  const bool emits =
      dot(spot.normal, direction) <= 0 || spot.surfaces[finish.surface].emits_from_back;
  if (finish.is_opaque)
    return {mixture.reflected.as<float>(), emits ? mixture.emitted.as<float>() : Rgb{}};

  scene::Material material = mixture.material();
  Rgb through{1, 1, 1};
  float sheen = 0;
  if (material.glazing > 0) {
    scene::Pane pane = pane_of(material, spot.normal);
    pane.is_half = finish.is_half;
    through = pane.passed(unit(direction));
    // What glass reflects at a slant is drawn as matt grey, which gives a clear object its outline.
    pane.transmittance = {1, 1, 1};
    sheen = (1 - pane.passed(unit(direction)).x) / 2;
    if (finish.is_half) share_with_other_face(material);
  }
  return {material.reflectance * material.coverage + Rgb{1, 1, 1} * (sheen * material.glazing),
          emits ? material.emission * material.coverage : Rgb{}, through * (1 - material.coverage)};
}

}  // namespace

Look look_at(const RenderContext& context, const scene::RayScene::Hit& hit, Vector32 direction) {
  const Lens& lens = context.frame.view.lens;
  const float step = 1 / std::sqrt(static_cast<float>(context.shading.samples));
  const Spot spot(context, hit, {direction, hit.distance, {lens.across * step, lens.down * step}});
  Look look = look_of(spot, direction);
  const scene::Surface& surface = spot.surfaces[spot.finish.surface];
  if (surface.is_unlit)
    return {.emission = look.albedo / context.shading.gain, .passed = look.passed};
  if (look.albedo == Rgb{}) return look;
  if (surface.normal_map.file)
    look.normal =
        mapped_normal(spot, scene::blend(context.frame.moved(spot.facet).at_corners, spot.weights));
  look.openness = spot.surfaces.openness_at(spot.finish.surface, spot.footprint);
  return look;
}

void look_at(const RenderContext& context, RTCRayHit16& packet, PacketLooks& looks) {
  const Geometry& geometry = context.geometry;
  for (int lane = 0; lane < scene::packet_size; ++lane) {
    const Vector32 direction = scene::direction_of(packet.ray, lane);
    std::optional<scene::RayScene::Hit> hit = scene::hit_of(packet, lane);
    looks.has_finish[lane] = 0;
    for (int layer = 1; hit && geometry.facets[hit->triangle].finish != no_finish; ++layer) {
      const auto [albedo, emission, passed, normal, openness] = look_at(context, *hit, direction);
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
        looks.normal[channel][lane] = normal[channel];
      }
      looks.openness[lane] = openness;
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
    share = share * look_of({context, *hit, {direction, hit->distance}}, direction).passed;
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

#include "common/image/srgb.hpp"
#include "common/render/tiles/looks.hpp"

namespace tessarun::render {
namespace {

using Hit = scene::RayScene::Hit;

std::optional<Hit> first_visible(const RenderContext& context, Vector32 direction, float from) {
  for (;;) {
    const auto hit =
        context.rays.first_hit(context.frame.view.lens.eye, direction, from, HUGE_VALF);
    if (!hit || !context.geometry.is_baked) return hit;
    if (dot(context.geometry.facets[hit->triangle].normal, direction) <= 0) return hit;
    from = std::nextafter(hit->distance * 1.000001F, HUGE_VALF);
  }
}

Vector irradiance_from(const Light& light, Vector position, Vector normal) {
  const Vector offset = light.position.as<double>() - position;
  const double squared = std::max<double>(dot(offset, offset), least_distance_squared);
  const Vector towards = offset / std::sqrt(squared);
  const double window = std::max(1 - std::pow(squared * light.inverse_range_squared, 2), 0.0);
  const double cone = std::clamp(
      light.cone_offset - dot(light.axis.as<double>(), towards) * light.cone_scale, 0.0, 1.0);
  return light.intensity.as<double>() *
         (std::max(dot(normal, towards), 0.0) / squared * window * cone * cone);
}

Vector irradiance_at(const RenderContext& context, const Hit& hit, Vector32 direction,
                     const Look& look) {
  const Shading& shading = context.shading;
  const Facet facet = context.frame.moved(context.geometry.facets[hit.triangle]);
  const auto& [a, b, c] = facet.at_corners;
  const float w = 1 - hit.u - hit.v;
  const Vector blend = (a * w + b * hit.u + c * hit.v).as<double>();
  if (context.geometry.is_baked) return blend;

  const float side = dot(facet.normal, direction) <= 0 ? 1 : -1;
  const Vector normal = unit(look.normal == Vector32{} ? blend : look.normal.as<double>()) * side;
  const Vector32 position = context.frame.view.lens.eye + direction * hit.distance;
  const float bulge = dot(facet.bulges, {hit.u * hit.v, hit.v * w, w * hit.u});
  const Vector32 lifted =
      position +
      facet.normal * (side * (shadow_gap * (1 + hit.distance) + std::max(side * bulge, 0.0F)));
  Vector irradiance =
      Vector{1, 1, 1} * (shading.ambient * look.openness *
                         (0.625 + 0.375 * dot(normal, shading.ambient_source.as<double>())));
  for (const Light& light : context.frame.view.lights) {
    Vector given =
        irradiance_from(light, position.as<double>(), normal) *
        context.geometry.luminaires.share_towards(light.mount, position - light.position);
    if (sum(given) > 0 && shading.shadows) {
      const Vector32 to_light = light.position - lifted;
      given = given * passed_from(context, lifted, to_light,
                                  context.rays.first_hit(lifted, to_light, 0, shadow_reach))
                          .as<double>();
    }
    irradiance += given;
  }
  return irradiance;
}

Look look_of(const RenderContext& context, const Hit& hit, Vector32 direction) {
  const Facet facet = context.frame.moved(context.geometry.facets[hit.triangle]);
  if (facet.finish != no_finish) return look_at(context, hit, direction);
  if (context.geometry.is_baked) return {.albedo = {1, 1, 1}};
  const Material& material = context.geometry.materials[facet.material];
  return {material.albedo, dot(facet.normal, direction) <= 0 ? material.emission : Rgb{}};
}

Vector light_along(const RenderContext& context, Vector32 direction) {
  Vector light;
  Vector share{1, 1, 1};
  float from = 0;
  for (int layer = 0; layer < scene::most_layers && largest(share) >= scene::least_visible_share;
       ++layer) {
    const auto hit = first_visible(context, direction, from);
    if (!hit) return light + share * context.shading.background.as<double>();
    const Look look = look_of(context, *hit, direction);
    light += share * (look.albedo.as<double>() * irradiance_at(context, *hit, direction, look) +
                      look.emission.as<double>());
    share = share * look.passed.as<double>();
    from = hit->beyond();
  }
  return light;
}

}  // namespace

void draw_reference(const RenderContext& context, Rect tile, const Canvas& canvas,
                    LightList& /*scratch*/) {
  const Shading& shading = context.shading;
  for (int y = tile.y; y < tile.bottom(); ++y) {
    for (int x = tile.x; x < tile.right(); ++x) {
      Vector linear;
      Vector shown;
      for (int sample = 0; sample < shading.samples; ++sample) {
        const auto [across, down] = shading.sample_place(sample);
        const Vector light =
            light_along(context, context.frame.view.lens.through(static_cast<float>(x) + across,
                                                                 static_cast<float>(y) + down)) *
            shading.gain;
        linear += light / shading.samples;
        shown += lowest_of(light, {1, 1, 1}) / shading.samples;
      }
      for (int channel = 0; channel < 3; ++channel) {
        const std::size_t offset = canvas.offset_of(x, y) + channel;
        canvas.srgb[offset] =
            static_cast<char>(image::srgb_byte(static_cast<float>(shown[channel])));
        if (canvas.linear != nullptr) canvas.linear[offset] = static_cast<float>(linear[channel]);
      }
    }
  }
}

}  // namespace tessarun::render

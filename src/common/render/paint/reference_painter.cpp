#include "common/image/srgb.hpp"
#include "common/render/paint/painter.hpp"

namespace tessarun::render {
namespace {

using Hit = scene::RayScene::Hit;

std::optional<Hit> first_visible(const Subject& subject, Vector32 direction) {
  for (float from = 0;;) {
    const auto hit =
        subject.rays.first_hit(subject.frame.view.lens.eye, direction, from, HUGE_VALF);
    if (!hit || !subject.scenery.is_baked) return hit;
    if (dot(subject.scenery.facets[hit->triangle].normal, direction) <= 0) return hit;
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

Vector light_along(const Subject& subject, Vector32 direction) {
  const Look& look = subject.look;
  const auto hit = first_visible(subject, direction);
  if (!hit) return look.background.as<double>();
  const Facet facet = subject.frame.moved(subject.scenery.facets[hit->triangle]);
  const auto& [a, b, c] = facet.at_corners;
  const Vector blend = (a * (1 - hit->u - hit->v) + b * hit->u + c * hit->v).as<double>();
  if (subject.scenery.is_baked) return blend;

  const bool is_front = dot(facet.normal, direction) <= 0;
  const Vector normal = is_front ? unit(blend) : -unit(blend);
  const Vector32 position = subject.frame.view.lens.eye + direction * hit->distance;
  const Vector32 lifted =
      position + facet.normal * ((is_front ? shadow_gap : -shadow_gap) * (1 + hit->distance));
  Vector irradiance =
      Vector{1, 1, 1} *
      (look.ambient * (0.625 + 0.375 * dot(normal, look.ambient_source.as<double>())));
  for (const Light& light : subject.frame.view.lights) {
    const Vector given = irradiance_from(light, position.as<double>(), normal);
    if (sum(given) == 0) continue;
    if (!look.shadows || !subject.rays.is_blocked(lifted, light.position - lifted, 0, 0.9999F))
      irradiance += given;
  }
  const Finish& finish = subject.scenery.finishes[facet.finish];
  return finish.albedo.as<double>() * irradiance + (is_front ? finish.glow.as<double>() : Vector{});
}

}  // namespace

void paint_plainly(const Subject& subject, Rect tile, const Canvas& canvas,
                   LightList& /*scratch*/) {
  const Look& look = subject.look;
  for (int y = tile.y; y < tile.bottom(); ++y) {
    for (int x = tile.x; x < tile.right(); ++x) {
      Vector linear;
      Vector shown;
      for (int sample = 0; sample < look.samples; ++sample) {
        const auto [across, down] = look.sample_place(sample);
        const Vector light =
            light_along(subject, subject.frame.view.lens.through(static_cast<float>(x) + across,
                                                                 static_cast<float>(y) + down)) *
            look.gain;
        linear += light / look.samples;
        shown += lowest_of(light, {1, 1, 1}) / look.samples;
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

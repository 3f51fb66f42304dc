#include "common/scene/files/surface.hpp"

#include <algorithm>

namespace tessarun::scene {
namespace {

constexpr std::size_t most_cached_pixels = std::size_t{1} << 26;
// A share this near 0 or 1 is that, which spares the rays a test.
constexpr double negligible_share = 1e-3;
// Light leaves from the opaque part, so glass that glows needs a little of one.
constexpr double least_coverage_of_emitters = 0.02;

float share(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }
Rgb shares(Vector values) { return {share(values.x), share(values.y), share(values.z)}; }

Rgba product(const Rgba& a, const Rgba& b) {
  return {shares((a.colour * b.colour).as<double>()), share(a.alpha * b.alpha)};
}

Vector coordinates_of(const Texture& texture, const Place& place) {
  const int first = texture.uses_second_set ? 2 : 0;
  const Vector given{place[first], place[first + 1], 1};
  return {dot(texture.across, given), dot(texture.down, given), 0};
}

std::size_t pixel_along(double coordinate, Texture::Wrap wrap, int pixels) {
  if (wrap == Texture::Wrap::repeat) coordinate -= std::floor(coordinate);
  if (wrap == Texture::Wrap::mirror)
    coordinate = std::abs(coordinate - 2 * std::round(coordinate / 2));
  // A NaN takes the first pixel.
  return coordinate > 0 ? static_cast<std::size_t>(std::min(coordinate * pixels, pixels - 1.0)) : 0;
}

}  // namespace

void Mixture::add(const Mixture& other, double weight) {
  reflected += other.reflected * weight;
  emitted += other.emitted * weight;
  transmitted += other.transmitted * weight;
  coverage += other.coverage * weight;
  glazing += other.glazing * weight;
}

Material Mixture::material(bool emits_from_back) const {
  double opaque = coverage < negligible_share ? 0 : coverage;
  if (largest(emitted) > 0)
    opaque = std::max(opaque, least_coverage_of_emitters * (coverage + glazing));
  if (opaque > 1 - negligible_share) opaque = 1;
  Material material{.coverage = static_cast<float>(opaque),
                    .emits_from_back = emits_from_back ? 1U : 0U};
  if (opaque > 0) {
    material.reflectance = shares(reflected / opaque);
    material.emission = (emitted / opaque).as<float>();
  }
  if (const double glass = std::min(glazing, 1 - opaque); glass > negligible_share) {
    material.glazing = static_cast<float>(glass);
    material.transmittance = shares(transmitted / glass);
  }
  return material;
}

std::optional<Image> ImageCache::image_of(const Texture& texture) {
  const ImageFile* file = texture.file.get();
  if (file == nullptr) return std::nullopt;
  if (!images_.contains(file)) {
    if (pixels_ > most_cached_pixels) *this = {};
    pixels_ += images_.try_emplace(file, file->bytes, file->name).first->second.size();
  }
  return images_.at(file);
}

SurfaceSampler::SurfaceSampler(const Surface& surface, ImageCache& cache) : surface_(surface) {
  std::ranges::transform(surface.maps(), images_.begin(),
                         [&](const Texture* texture) { return cache.image_of(*texture); });
}

Mixture SurfaceSampler::of_pixels(const Pixels& pixels, const Rgba& tint) const {
  const auto& [colours, emissions, alphas, glazings] = images_;
  Rgba texel = colours ? colours->colour_at(pixels[0]) : Rgba{};
  if (alphas)
    texel.alpha =
        alphas->has_alpha() ? alphas->colour_at(pixels[2]).alpha : alphas->share_at(pixels[2]);
  const Rgba base = product(product({surface_.colour, surface_.alpha.value_or(1)}, texel), tint);
  double alpha = surface_.alpha ? base.alpha : 1;
  if (surface_.alpha_cutoff) alpha = alpha >= *surface_.alpha_cutoff ? 1 : 0;
  const double glazing = alpha * surface_.glazing * (glazings ? glazings->share_at(pixels[3]) : 1);
  const Rgb emission =
      surface_.emission * (emissions ? emissions->colour_at(pixels[1]) : Rgba{}).colour;
  return {.reflected = base.colour.as<double>() * (alpha - glazing),
          .emitted = emission.as<double>() * alpha,
          .transmitted = surface_.transmittance.value_or(base.colour).as<double>() * glazing,
          .coverage = alpha - glazing,
          .glazing = glazing};
}

Mixture SurfaceSampler::at(const Place& place, const Rgba& tint) const {
  Pixels pixels{};
  for (std::size_t map = 0; map < images_.size(); ++map) {
    const std::optional<Image>& image = images_[map];
    if (!image) continue;
    const Texture& texture = *surface_.maps()[map];
    const Vector at = coordinates_of(texture, place);
    pixels[map] = pixel_along(at.y, texture.wraps[1], image->height()) * image->width() +
                  pixel_along(at.x, texture.wraps[0], image->width());
  }
  return of_pixels(pixels, tint);
}

Mixture SurfaceSampler::mean(const Rgba& tint) const {
  std::size_t count = 1;
  for (const auto& image : images_) count = std::max(count, image ? image->size() : 0);
  Mixture total;
  for (std::size_t index = 0; index < count; ++index) {
    Pixels pixels{};
    std::ranges::transform(images_, pixels.begin(), [&](const std::optional<Image>& image) {
      return image ? index * image->size() / count : 0;
    });
    total.add(of_pixels(pixels, tint), 1 / static_cast<double>(count));
  }
  return total;
}

double SurfaceSampler::pixels_in(const std::array<Place, 3>& places) const {
  double most = 0;
  for (std::size_t map = 0; map < images_.size(); ++map) {
    const std::optional<Image>& image = images_[map];
    if (!image) continue;
    const auto corner = [&](int index) {
      return coordinates_of(*surface_.maps()[map], places[index]) *
             Triple<int>{image->width(), image->height(), 0}.as<double>();
    };
    const Vector ab = corner(1) - corner(0);
    const Vector ac = corner(2) - corner(0);
    most = std::max(most, length(cross(ab, ac)) / 2 + length(ab) + length(ac));
  }
  return most;
}

// Checkpoints hold a hash of these values, so the order of the arithmetic is fixed.
Material SurfaceSampler::by_first_rules() const {
  constexpr float least_transmittance = 0.05F;
  const auto mean_of = [](const std::optional<Image>& image) {
    return image ? image->mean() : Rgba{};
  };
  const auto& [colours, emissions, alphas, glazings] = images_;
  const Rgba base = product(
      product({surface_.colour, surface_.alpha.value_or(1)}, mean_of(colours)), surface_.mean_tint);
  const Rgb emission = surface_.emission * mean_of(emissions).colour;
  const float coverage = surface_.alpha && !surface_.alpha_cutoff ? base.alpha : 1;
  const float through_glass =
      surface_.glazing * luminance(base.colour) * mean_of(glazings).colour.x;
  const float passed = surface_.transmittance ? surface_.transmittance->x
                                              : share(1 - coverage + coverage * through_glass);
  if (passed < least_transmittance || largest(emission) > 0) return {base.colour, emission};
  return {.coverage = 0, .glazing = 1, .transmittance = {passed, passed, passed}};
}

}  // namespace tessarun::scene

#include "common/scene/files/surface_sampler.hpp"

#include <algorithm>

namespace tessarun::scene {
namespace {

constexpr std::size_t most_cached_pixels = std::size_t{1} << 26;

std::size_t pixel_along(double coordinate, Texture::Wrap wrap, int pixels) {
  if (wrap == Texture::Wrap::repeat) coordinate -= std::floor(coordinate);
  if (wrap == Texture::Wrap::mirror)
    coordinate = std::abs(coordinate - 2 * std::round(coordinate / 2));
  // A NaN takes the first pixel.
  return coordinate > 0 ? static_cast<std::size_t>(std::min(coordinate * pixels, pixels - 1.0)) : 0;
}

}  // namespace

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
  return mixture_of(surface_,
                    {.colour = texel,
                     .emission = (emissions ? emissions->colour_at(pixels[1]) : Rgba{}).colour,
                     .glazing = glazings ? glazings->share_at(pixels[3]) : 1},
                    tint);
}

Mixture SurfaceSampler::at(const Place& place, const Rgba& tint) const {
  Pixels pixels{};
  for (std::size_t map = 0; map < images_.size(); ++map) {
    const std::optional<Image>& image = images_[map];
    if (!image) continue;
    const Texture& texture = *surface_.maps()[map];
    const auto [x, y] = texture.point_at(place);
    pixels[map] = pixel_along(y, texture.wraps[1], image->height()) * image->width() +
                  pixel_along(x, texture.wraps[0], image->width());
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
      const auto [x, y] = surface_.maps()[map]->point_at(places[index]);
      return Vector{x * image->width(), y * image->height(), 0};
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
  const Rgba base =
      Rgba{surface_.colour, surface_.alpha.value_or(1)} * mean_of(colours) * surface_.mean_tint;
  const Rgb emission = surface_.emission * mean_of(emissions).colour;
  const float coverage = surface_.alpha && !surface_.alpha_cutoff ? base.alpha : 1;
  const float through_glass =
      surface_.glazing * luminance(base.colour) * mean_of(glazings).colour.x;
  const float passed = surface_.transmittance
                           ? surface_.transmittance->x
                           : std::clamp(1 - coverage + coverage * through_glass, 0.0F, 1.0F);
  if (passed < least_transmittance || largest(emission) > 0) return {base.colour, emission};
  return {.coverage = 0, .glazing = 1, .transmittance = {passed, passed, passed}};
}

}  // namespace tessarun::scene

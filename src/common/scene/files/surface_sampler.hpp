#pragma once

#include <map>

#include "common/scene/materials/surface.hpp"

namespace tessarun::scene {

/// Keeps the latest decoded images, since materials often share one and a scene's may not all fit.
class ImageCache {
 public:
  /// Nothing for no texture. Throws InputError if it is damaged.
  [[nodiscard]] std::optional<Image> image_of(const Texture& texture);

 private:
  std::map<const ImageFile*, Image> images_;
  std::size_t pixels_ = 0;
};

/// A surface with its textures decoded.
class SurfaceSampler {
 public:
  /// The surface must outlive it. Throws InputError.
  SurfaceSampler(const Surface& surface, ImageCache& cache);

  /// From the nearest pixels.
  [[nodiscard]] Mixture at(const Place& place, const Rgba& tint) const;
  /// Over the whole of its textures, for a face that has no place in them.
  [[nodiscard]] Mixture mean(const Rgba& tint) const;
  /// How many pixels of its finest texture a triangle spans, about.
  [[nodiscard]] double pixels_in(const std::array<Place, 3>& places) const;

  /// The one material of all its faces under the first rules.
  [[nodiscard]] Material by_first_rules() const;

 private:
  /// In the order of Surface::maps().
  using Pixels = std::array<std::size_t, 4>;

  [[nodiscard]] Mixture of_pixels(const Pixels& pixels, const Rgba& tint) const;

  const Surface& surface_;
  std::array<std::optional<Image>, 4> images_;
};

}  // namespace tessarun::scene

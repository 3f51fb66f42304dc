// A material as its file describes it, with textures, and the Material that this comes to.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "common/io/bytes.hpp"
#include "common/scene/files/image.hpp"
#include "common/scene/scene.hpp"

namespace tessarun::scene {

inline constexpr Rgb mid_grey{0.5F, 0.5F, 0.5F};

struct ImageFile {
  Bytes bytes;  ///< Which Image can decode.
  std::string name;
};

/// A point's texture coordinates: u and v of one set, then of another.
using Place = std::array<float, 4>;

struct Texture {
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };

  std::shared_ptr<const ImageFile> file;  ///< Null for no texture.
  bool uses_second_set = false;
  /// Each takes (u, v, 1) to a share of the image, from its left and from its top.
  Vector across{1, 0, 0};
  Vector down{0, 1, 0};
  std::array<Wrap, 2> wraps{};
};

struct Surface {
  Rgb colour = mid_grey;
  Rgb emission;
  bool emits_from_back = false;
  /// The share that is not holes. Without one, the alpha of textures and vertices is ignored too.
  std::optional<float> alpha;
  std::optional<float> alpha_cutoff;
  float glazing = 0;                 ///< The share of that which is glass.
  std::optional<Rgb> transmittance;  ///< Of the glass, unless that is the colour.

  // Each multiplies its value.
  Texture colour_map;
  Texture emission_map;
  Texture alpha_map;  ///< Its alpha, or else its grey. It replaces the colour map's alpha.
  Texture glazing_map;

  Rgba mean_tint;  ///< Of the vertices. Only the first rules use it.

  [[nodiscard]] std::array<const Texture*, 4> maps() const {
    return {&colour_map, &emission_map, &alpha_map, &glazing_map};
  }
  [[nodiscard]] bool is_textured() const {
    return std::ranges::any_of(maps(), [](const Texture* map) { return map->file != nullptr; });
  }
};

/// A Material with each value times the share of the surface that has it. Unlike Materials, these
/// can be averaged.
struct Mixture {
  Vector reflected;
  Vector emitted;
  Vector transmitted;
  double coverage = 0;
  double glazing = 0;

  void add(const Mixture& other, double weight);
  [[nodiscard]] Material material(bool emits_from_back) const;
};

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

#pragma once

#include <vector>

#include "common/scene/materials/mapping.hpp"

namespace tessarun::scene {

/// An image and its halvings, for lookups that average over a footprint.
class Mipmap {
 public:
  enum class Encoding : std::uint8_t { srgb, linear };

  Mipmap(Image image, Encoding encoding);

  [[nodiscard]] bool has_alpha() const { return image_.has_alpha(); }

  /// Linear. Uses the texture's transform and wrap modes, and not its file.
  [[nodiscard]] Rgba at(const Texture& texture, const Footprint& footprint) const;

 private:
  using Channels = float __attribute__((vector_size(16)));

  struct Level {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> bytes;  ///< Empty for the first, which is the image.
  };

  [[nodiscard]] const std::uint8_t* bytes_of(const Level& level) const {
    return level.bytes.empty() ? image_.bytes() : level.bytes.data();
  }
  [[nodiscard]] Channels decoded(const std::uint8_t* pixel) const {
    return Channels{levels_of_bytes_[pixel[0]], levels_of_bytes_[pixel[1]],
                    levels_of_bytes_[pixel[2]], shares_of_bytes_[pixel[3]]};
  }
  [[nodiscard]] Level halved(const Level& level, Encoding encoding) const;
  [[nodiscard]] Channels bilinear(const Level& level, const Texture& texture, float x,
                                  float y) const;

  Image image_;
  std::array<float, 256> levels_of_bytes_{};
  std::array<float, 256> shares_of_bytes_{};
  std::vector<Level> levels_;
};

}  // namespace tessarun::scene

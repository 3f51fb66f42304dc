#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "common/scene/vector.hpp"

namespace tessarun::scene {

struct Rgba {
  Rgb colour{1, 1, 1};  ///< Linear.
  float alpha = 1;

  /// Kept within 0 and 1.
  [[nodiscard]] Rgba operator*(const Rgba& other) const {
    return {lowest_of(highest_of(colour * other.colour, {}), {1, 1, 1}),
            std::clamp(alpha * other.alpha, 0.0F, 1.0F)};
  }
};

/// By the byte that encodes it in sRGB.
[[nodiscard]] const std::array<double, 256>& linear_of_srgb();

/// The decoded pixels of a texture.
class Image {
 public:
  /// False if the file is too large, or in a format that is not read.
  [[nodiscard]] static bool can_decode(std::string_view file);

  /// Requires can_decode(file). Throws InputError, with its `name`, if it is damaged.
  Image(std::string_view file, const std::string& name);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(width_) * height_; }
  [[nodiscard]] bool has_alpha() const { return has_alpha_; }

  // Pixels are numbered along the rows, from the top.
  /// Red, green, blue and alpha of each.
  [[nodiscard]] const std::uint8_t* bytes() const { return pixels_.get(); }
  /// Of an image that holds sRGB.
  [[nodiscard]] Rgba colour_at(std::size_t pixel) const;
  /// The red channel of one that holds plain shares.
  [[nodiscard]] float share_at(std::size_t pixel) const {
    return static_cast<float>(pixels_.get()[4 * pixel]) / 255;
  }

  /// Of one channel of plain shares; 0 is red.
  [[nodiscard]] double mean_share(int channel) const;
  /// Pixels weigh as much as they are opaque.
  [[nodiscard]] Rgba mean() const;

 private:
  int width_ = 0;
  int height_ = 0;
  bool has_alpha_ = false;
  std::shared_ptr<const std::uint8_t> pixels_;  ///< RGBA.
};

}  // namespace tessarun::scene

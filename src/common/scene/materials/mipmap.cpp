// A lookup takes up to four probes along the footprint's longer axis, as a graphics card's
// anisotropic filter does. Each blends the two levels whose pixels are nearest to its own size
// (Williams, 1983). Only exactly rounded operations are used, so every CPU gives the same bits.

#include "common/scene/materials/mipmap.hpp"

#include <bit>

#include "common/image/srgb.hpp"

namespace tessarun::scene {
namespace {

constexpr int most_probes = 4;

/// Two neighbouring pixels of a row or a column, and the second one's share.
struct Neighbours {
  int first = 0;
  int second = 0;
  float share = 0;
};

/// From 0 to 1.
inline float wrapped(double coordinate, Texture::Wrap wrap) {
  // Past this, a float has no digits left for the place within the image.
  if (!(std::abs(coordinate) < 1e9)) return 0;
  const auto whole = [](double value) {
    const auto truncated = static_cast<int>(value);
    return truncated - static_cast<int>(value < truncated);
  };
  if (wrap == Texture::Wrap::repeat) return static_cast<float>(coordinate - whole(coordinate));
  if (wrap == Texture::Wrap::clamp) return static_cast<float>(std::clamp(coordinate, 0.0, 1.0));
  return static_cast<float>(std::abs(coordinate - 2.0 * whole(coordinate / 2 + 0.5)));
}

inline Neighbours neighbours_at(float coordinate, Texture::Wrap wrap, int pixels) {
  const float place = coordinate * static_cast<float>(pixels) + 0.5F;
  const auto second = static_cast<int>(place);
  const int before_start = wrap == Texture::Wrap::repeat ? pixels - 1 : 0;
  return {second > 0 ? second - 1 : before_start,
          second < pixels ? second : pixels - 1 - before_start, place - static_cast<float>(second)};
}

}  // namespace

Mipmap::Mipmap(Image image, Encoding encoding)
    : image_(std::move(image)), levels_{{image_.width(), image_.height()}} {
  for (int byte = 0; byte < 256; ++byte) {
    shares_of_bytes_[byte] = static_cast<float>(byte) / 255;
    levels_of_bytes_[byte] = encoding == Encoding::srgb ? static_cast<float>(linear_of_srgb()[byte])
                                                        : shares_of_bytes_[byte];
  }
  while (levels_.back().width > 1 || levels_.back().height > 1)
    levels_.push_back(halved(levels_.back(), encoding));
}

Mipmap::Level Mipmap::halved(const Level& level, Encoding encoding) const {
  Level half{std::max(level.width / 2, 1), std::max(level.height / 2, 1)};
  half.bytes.resize(std::size_t{4} * half.width * half.height);
  const auto starts_of = [](std::size_t from, std::size_t to) {
    std::vector<std::size_t> starts(to + 1);
    for (std::size_t index = 0; index <= to; ++index) starts[index] = index * from / to;
    return starts;
  };
  const std::vector<std::size_t> lefts = starts_of(level.width, half.width);
  const std::vector<std::size_t> tops = starts_of(level.height, half.height);
  const std::uint8_t* const pixels = bytes_of(level);
  const std::uint8_t* const srgb = image::srgb_table();
  std::uint8_t* out = half.bytes.data();
  for (int y = 0; y < half.height; ++y) {
    for (int x = 0; x < half.width; ++x) {
      Channels mean{};
      for (std::size_t row = tops[y]; row < tops[y + 1]; ++row) {
        for (std::size_t column = lefts[x]; column < lefts[x + 1]; ++column)
          mean += decoded(pixels + 4 * (row * level.width + column));
      }
      mean /= static_cast<float>((tops[y + 1] - tops[y]) * (lefts[x + 1] - lefts[x]));
      for (int channel = 0; channel < 4; ++channel) {
        *out++ = encoding == Encoding::srgb && channel < 3
                     ? srgb[static_cast<int>(mean[channel] * image::srgb_steps)]
                     : static_cast<std::uint8_t>((static_cast<int>(mean[channel] * 510) + 1) / 2);
      }
    }
  }
  return half;
}

Mipmap::Channels Mipmap::bilinear(const Level& level, const Texture& texture, float x,
                                  float y) const {
  Neighbours columns = neighbours_at(x, texture.wraps[0], level.width);
  Neighbours rows = neighbours_at(y, texture.wraps[1], level.height);
  if (texture.is_blocky) {
    columns.share = columns.share < 0.5F ? 0 : 1;
    rows.share = rows.share < 0.5F ? 0 : 1;
  }
  const auto along = [&](std::size_t row) {
    const std::uint8_t* pixels = bytes_of(level) + 4 * row * level.width;
    const Channels left = decoded(pixels + std::size_t{4} * columns.first);
    return left + (decoded(pixels + std::size_t{4} * columns.second) - left) * columns.share;
  };
  const Channels top = along(rows.first);
  return top + (along(rows.second) - top) * rows.share;
}

Rgba Mipmap::at(const Texture& texture, const Footprint& footprint) const {
  const auto [x, y] = texture.point_at(footprint.centre);
  auto major = texture.point_at(footprint.across, true);
  const auto minor = texture.point_at(footprint.down, true);
  const auto pixels_in = [&](const std::array<double, 2>& step) {
    const double pixels = length(Vector{step[0] * image_.width(), step[1] * image_.height(), 0});
    return pixels < 1e9 ? pixels : 1e9;
  };
  double longer = pixels_in(major);
  double shorter = pixels_in(minor);
  if (longer < shorter) {
    std::swap(longer, shorter);
    major = minor;
  }
  const int probes = 1 + static_cast<int>(std::clamp(longer / std::max(shorter, 1.0) - 0.5, 0.0,
                                                     most_probes - 1.0));
  const double size = std::max(longer / probes, 1.0);
  // Levels blend only over the middle half of the way between them, which saves half the second
  // reads.
  const auto whole_size = static_cast<std::uint32_t>(size * 4 / 3.5);
  const std::size_t finer =
      std::min<std::size_t>(std::bit_width(whole_size / 2), levels_.size() - 1);
  const float coarser_share =
      finer + 1 < levels_.size()
          ? static_cast<float>(2 * (size / std::bit_floor(whole_size) - 1.25))
          : 0;

  Channels total{};
  const double step = 1.0 / probes;
  for (int probe = 0; probe < probes; ++probe) {
    const double along = (probe + 0.5) * step - 0.5;
    const float across = wrapped(x + major[0] * along, texture.wraps[0]);
    const float down = wrapped(y + major[1] * along, texture.wraps[1]);
    const Channels fine = bilinear(levels_[finer], texture, across, down);
    total += fine;
    if (coarser_share > 0)
      total += (bilinear(levels_[finer + 1], texture, across, down) - fine) * coarser_share;
  }
  total /= static_cast<float>(probes);
  return {{total[0], total[1], total[2]}, total[3]};
}

}  // namespace tessarun::scene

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

Neighbours neighbours_at(double coordinate, Texture::Wrap wrap, int pixels) {
  // Past this, a float has no digits left for the place within the image.
  if (!(std::abs(coordinate) < 1e9)) coordinate = 0;
  const auto whole = [](double value) {
    const auto truncated = static_cast<int>(value);
    return truncated - static_cast<int>(value < truncated);
  };
  if (wrap == Texture::Wrap::repeat) coordinate -= whole(coordinate);
  if (wrap == Texture::Wrap::mirror)
    coordinate = std::abs(coordinate - 2.0 * whole(coordinate / 2 + 0.5));
  const double place = std::clamp(coordinate, 0.0, 1.0) * pixels - 0.5;
  const int first = whole(place);
  const bool repeats = wrap == Texture::Wrap::repeat;
  const int before_start = repeats ? pixels - 1 : 0;
  return {first < 0 ? before_start : first,
          first + 1 < pixels ? first + 1 : pixels - 1 - before_start,
          static_cast<float>(place - first)};
}

}  // namespace

Mipmap::Mipmap(Image image, Encoding encoding)
    : image_(std::move(image)), levels_{{image_.width(), image_.height()}} {
  for (int byte = 0; byte < 256; ++byte)
    levels_of_bytes_[byte] =
        static_cast<float>(encoding == Encoding::srgb ? linear_of_srgb()[byte] : byte / 255.0);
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

Mipmap::Channels Mipmap::bilinear(const Level& level, const Texture& texture, double x,
                                  double y) const {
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
  const std::size_t finer = std::min<std::size_t>(
      std::bit_width(static_cast<std::uint32_t>(size) / 2), levels_.size() - 1);
  const float coarser_share =
      finer + 1 < levels_.size()
          ? static_cast<float>(size / std::bit_floor(static_cast<std::uint32_t>(size)) - 1)
          : 0;

  Channels total{};
  for (int probe = 0; probe < probes; ++probe) {
    const double along = (probe + 0.5) / probes - 0.5;
    const auto at_level = [&](std::size_t level) {
      return bilinear(levels_[level], texture, x + major[0] * along, y + major[1] * along);
    };
    const Channels fine = at_level(finer);
    total += coarser_share > 0 ? fine + (at_level(finer + 1) - fine) * coarser_share : fine;
  }
  total /= static_cast<float>(probes);
  return {{total[0], total[1], total[2]}, total[3]};
}

}  // namespace tessarun::scene

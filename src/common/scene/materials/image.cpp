#include "common/scene/materials/image.hpp"

#ifdef TESSARUN_HAS_STB
#include <stb_image.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "common/text/errors.hpp"

namespace tessarun::scene {
namespace {

Vector linear_of(const std::uint8_t* pixel) {
  const auto& linear = linear_of_srgb();
  return {linear[pixel[0]], linear[pixel[1]], linear[pixel[2]]};
}

#ifdef TESSARUN_HAS_STB

constexpr std::int64_t most_pixels = std::int64_t{16384} * 16384;
// No format packs tighter than a PNG of one bit a pixel, which deflate shrinks 1032-fold at best.
constexpr std::int64_t most_pixels_per_byte = 10'000;

using Pixels = std::unique_ptr<stbi_uc, decltype(&stbi_image_free)>;

/// Feeds stb_image, which makes up whatever lies past the end of a file without saying so.
struct Feed {
  std::string_view rest;
  bool is_hdr = false;
  const char* read_ahead =
      nullptr;  ///< stb's own buffer, which it fills first and need not fill up.
  bool is_overrun = false;

  static int read(void* user, char* data, int size) {
    Feed& feed = *static_cast<Feed*>(user);
    if (feed.read_ahead == nullptr) feed.read_ahead = data;
    const auto count = static_cast<int>(feed.rest.copy(data, size));
    feed.rest.remove_prefix(count);
    feed.is_overrun |= count < (data == feed.read_ahead ? 1 : size);
    if (count > 0 || !feed.is_hdr) return count;
    // The zeros that stb would make up are runs of no length, on which it loops for ever.
    std::fill_n(data, size, '\xff');
    return size;
  }

  static void skip(void* user, int size) {
    std::string_view& rest = static_cast<Feed*>(user)->rest;
    rest.remove_prefix(std::min<std::size_t>(size, rest.size()));
  }

  static int is_at_end(void* user) { return static_cast<Feed*>(user)->rest.empty() ? 1 : 0; }
};

bool read_header(std::string_view image_file, int& width, int& height) {
  if (image_file.empty() || image_file.size() > std::numeric_limits<int>::max()) return false;
  const auto* const bytes = reinterpret_cast<const stbi_uc*>(image_file.data());
  const auto size = static_cast<int>(image_file.size());
  int channels = 0;
  // stb_image reads a PPM or PGM of 16 bits out of bounds.
  return stbi_info_from_memory(bytes, size, &width, &height, &channels) != 0 &&
         std::abs(std::int64_t{width} * height) <= most_pixels &&
         !(image_file.starts_with('P') && stbi_is_16_bit_from_memory(bytes, size) != 0);
}

/// As RGBA. Null unless the file holds all of them.
Pixels pixels_of(std::string_view image_file, int& width, int& height) {
  read_header(image_file, width, height);
  Feed feed{image_file, image_file.starts_with("#?")};
  const stbi_io_callbacks callbacks{Feed::read, Feed::skip, Feed::is_at_end};
  Pixels pixels(nullptr, stbi_image_free);
  if (std::abs(std::int64_t{width} * height) <= most_pixels_per_byte * std::ssize(image_file))
    pixels.reset(
        stbi_load_from_callbacks(&callbacks, &feed, &width, &height, nullptr, STBI_rgb_alpha));
  if (feed.is_overrun) pixels.reset();
  return pixels;
}

#else

bool read_header(std::string_view /*image_file*/, int& /*width*/, int& /*height*/) { return false; }
std::nullptr_t pixels_of(std::string_view /*image_file*/, int& /*width*/, int& /*height*/) {
  return nullptr;
}

#endif

}  // namespace

const std::array<double, 256>& linear_of_srgb() {
  static const auto table = [] {
    std::array<double, 256> levels{};
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const double value = static_cast<double>(level) / 255;
      levels[level] = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    }
    return levels;
  }();
  return table;
}

bool Image::can_decode(std::string_view file) {
  int width = 0;
  int height = 0;
  return read_header(file, width, height);
}

Image::Image(std::string_view file, const std::string& name)
    : pixels_(pixels_of(file, width_, height_)) {
  if (!pixels_ || size() == 0)
    throw InputError(name, "this texture is damaged or cut short; restore it, or save it again");
  for (std::size_t pixel = 0; pixel < size() && !has_alpha_; ++pixel)
    has_alpha_ = pixels_.get()[4 * pixel + 3] < 255;
}

Rgba Image::colour_at(std::size_t pixel) const {
  const std::uint8_t* bytes = pixels_.get() + 4 * pixel;
  return {linear_of(bytes).as<float>(), static_cast<float>(bytes[3]) / 255};
}

double Image::mean_share(int channel) const {
  std::uint64_t total = 0;
  for (std::size_t pixel = 0; pixel < size(); ++pixel) total += pixels_.get()[4 * pixel + channel];
  return static_cast<double>(total) / 255 / static_cast<double>(size());
}

Rgba Image::mean() const {
  Vector total;
  double total_weight = 0;
  double total_alpha = 0;
  for (std::size_t index = 0; index < size(); ++index) {
    const std::uint8_t* pixel = pixels_.get() + 4 * index;
    // An image whose alpha is unused, and 0 throughout, still has a colour.
    const double weight = pixel[3] + 1e-6;
    total += linear_of(pixel) * weight;
    total_weight += weight;
    total_alpha += pixel[3];
  }
  return {(total / total_weight).as<float>(),
          static_cast<float>(total_alpha / 255 / static_cast<double>(size()))};
}

}  // namespace tessarun::scene

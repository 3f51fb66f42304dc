#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "common/scene/materials/codec.hpp"

namespace tessarun::scene::codec {
namespace {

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

}  // namespace

std::optional<std::int64_t> stated_pixels(std::string_view file) {
  if (file.empty() || file.size() > std::numeric_limits<int>::max()) return std::nullopt;
  const auto* const bytes = reinterpret_cast<const stbi_uc*>(file.data());
  const auto size = static_cast<int>(file.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  // stb_image reads a PPM or PGM of 16 bits out of bounds.
  if (stbi_info_from_memory(bytes, size, &width, &height, &channels) == 0 ||
      (file.starts_with('P') && stbi_is_16_bit_from_memory(bytes, size) != 0))
    return std::nullopt;
  return std::abs(std::int64_t{width} * height);
}

std::shared_ptr<const std::uint8_t> decode(std::string_view file, int& width, int& height) {
  Feed feed{file, file.starts_with("#?")};
  const stbi_io_callbacks callbacks{Feed::read, Feed::skip, Feed::is_at_end};
  const std::shared_ptr<const std::uint8_t> pixels(
      stbi_load_from_callbacks(&callbacks, &feed, &width, &height, nullptr, STBI_rgb_alpha),
      stbi_image_free);
  return feed.is_overrun ? nullptr : pixels;
}

Bytes encode_jpeg(int width, int height, std::span<const std::uint8_t> rgb) {
  Bytes file;
  const auto append = [](void* to, void* data, int size) {
    static_cast<Bytes*>(to)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_jpg_to_func(append, &file, width, height, 3, rgb.data(), jpeg_quality) == 0)
    throw std::runtime_error("stb failed to write a JPEG");
  return file;
}

}  // namespace tessarun::scene::codec

#include <gif_lib.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "common/image/codecs/codecs.hpp"
#include "common/image/gif_stream.hpp"

namespace tessarun::image {
namespace {

// giflib keeps five bits of each channel, and this ordered dither spans the other three.
constexpr std::array<std::array<int, 4>, 4> dither{
    {{0, 4, 1, 5}, {6, 2, 7, 3}, {1, 5, 0, 4}, {7, 3, 6, 2}}};

}  // namespace

Bytes encode_gif_frame(const Film& film, std::string_view pixels) {
  const std::size_t count = pixels.size() / 3;
  std::vector<GifByteType> planes(3 * count);
  for (std::size_t pixel = 0; pixel < count; ++pixel) {
    const int offset = dither[pixel / film.width % 4][pixel % film.width % 4];
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const int level = static_cast<std::uint8_t>(pixels[3 * pixel + channel]) + offset;
      planes[channel * count + pixel] = static_cast<GifByteType>(std::min(level, 255));
    }
  }
  std::vector<std::uint8_t> indices(count);
  std::array<GifColorType, 256> colours{};
  int colour_count = 256;
  {
    static std::mutex quantiser;  // giflib 5.2 keeps its sort axis in a global.
    const std::lock_guard lock(quantiser);
    if (GifQuantizeBuffer(film.width, film.height, &colour_count, planes.data(), &planes[count],
                          &planes[2 * count], indices.data(), colours.data()) != GIF_OK) {
      throw std::runtime_error("giflib failed to choose a palette");
    }
  }
  // Viewers slow down anything faster than 50 frames a second.
  const auto centiseconds = std::clamp(std::lround(100 / film.frames_per_second), 2L, 65535L);
  return gif_frame(film.width, indices, std::bit_cast<Palette>(colours),
                   static_cast<int>(centiseconds));
}

}  // namespace tessarun::image

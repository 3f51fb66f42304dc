#include <gif_lib.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "common/image/codecs/codecs.hpp"
#include "common/image/gif_stream.hpp"

#ifndef TESSARUN_GIFLIB_DECLARES_QUANTISER
// Some builds of giflib 5.2 export it without declaring it.
extern "C" int GifQuantizeBuffer(unsigned, unsigned, int*, const GifByteType*, const GifByteType*,
                                 const GifByteType*, GifByteType*, GifColorType*);
#endif

namespace tessarun::image {
namespace {

// giflib keeps five bits of each channel, and this ordered dither spans the other three.
constexpr std::array<std::array<int, 4>, 4> dither{
    {{0, 4, 1, 5}, {6, 2, 7, 3}, {1, 5, 0, 4}, {7, 3, 6, 2}}};

}  // namespace

Bytes encode_gif_frame(const OutputSpec& spec, std::string_view pixels) {
  const std::size_t count = pixels.size() / 3;
  std::vector<GifByteType> planes(3 * count);
  for (std::size_t pixel = 0; pixel < count; ++pixel) {
    const int offset = dither[pixel / spec.width % 4][pixel % spec.width % 4];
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
    if (GifQuantizeBuffer(spec.width, spec.height, &colour_count, planes.data(), &planes[count],
                          &planes[2 * count], indices.data(), colours.data()) != GIF_OK) {
      throw std::runtime_error("giflib failed to choose a palette");
    }
  }
  return gif_frame(spec.width, indices, std::bit_cast<Palette>(colours), 0);
}

// Delays are whole hundredths of a second, so their rounding is carried from frame to frame.
Bytes timed_gif_frame(const OutputSpec& spec, Bytes code, int frame) {
  constexpr std::size_t delay_offset = 4;  // In the graphic control extension, which comes first.
  const double hundredths = 100 / std::min(spec.frames_per_second, fastest_gif_rate);
  const long delay = std::lround((frame + 1) * hundredths) - std::lround(frame * hundredths);
  code[delay_offset] = static_cast<char>(delay & 255);
  code[delay_offset + 1] = static_cast<char>(delay >> 8);
  return code;
}

}  // namespace tessarun::image

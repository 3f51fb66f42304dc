#include "common/image/strips.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/image/codecs/codecs.hpp"
#include "common/image/gif_stream.hpp"
#include "common/image/png.hpp"

namespace tessarun::image {

int OutputSpec::strip_rows() const {
  constexpr int pixels_per_strip = 24'000;
  if (format == Format::gif) return height;
  return format == Format::exr ? exr_chunk_rows : 2 * std::max(pixels_per_strip / width / 2, 4);
}

Bytes encode_strip(const OutputSpec& spec, std::string_view pixels) {
  switch (spec.format) {
    case Format::exr:
      return encode_exr_chunk(spec.width, pixels);
    case Format::gif:
      return encode_gif_frame(spec, pixels);
    case Format::y4m:
      return encode_y4m_strip(spec.width, pixels);
    default:
      return encode_png_strip({.width = spec.width}, pixels);
  }
}

Bytes join_strips(const OutputSpec& spec, std::span<const Bytes> strips, int frame) {
  switch (spec.format) {
    case Format::exr:
      return join_exr_chunks(spec, strips);
    case Format::gif:
      return timed_gif_frame(spec, strips.front(), frame);
    case Format::y4m:
      return join_y4m_strips(spec, strips);
    default:
      return join_png_strips({.width = spec.width, .height = spec.height}, spec.strip_rows(),
                             strips);
  }
}

Bytes stream_head(const OutputSpec& spec) {
  if (spec.format == Format::gif) return gif_head(spec.width, spec.height);
  const long thousandths = std::lround(1000 * spec.frames_per_second);
  const long common = std::gcd(thousandths, 1000L);
  return fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n", spec.width,
                     spec.height, thousandths / common, 1000 / common);
}

Bytes stream_tail(const OutputSpec& spec) {
  return Bytes(spec.format == Format::gif ? gif_tail : "");
}

}  // namespace tessarun::image

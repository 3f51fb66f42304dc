#include "common/image/strips.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/image/codecs/codecs.hpp"
#include "common/image/gif_stream.hpp"

namespace tessarun::image {

int Film::strip_rows() const {
  constexpr int pixels_per_strip = 24'000;
  if (format == Format::gif) return height;
  return format == Format::exr ? exr_chunk_rows : 2 * std::max(pixels_per_strip / width / 2, 4);
}

Bytes encode_strip(const Film& film, std::string_view pixels) {
  switch (film.format) {
    case Format::exr:
      return encode_exr_chunk(film.width, pixels);
    case Format::gif:
      return encode_gif_frame(film, pixels);
    case Format::y4m:
      return encode_y4m_strip(film.width, pixels);
    default:
      return encode_png_strip(film.width, pixels);
  }
}

Bytes join_strips(const Film& film, std::span<const Bytes> strips, int frame) {
  switch (film.format) {
    case Format::exr:
      return join_exr_chunks(film, strips);
    case Format::gif:
      return timed_gif_frame(film, strips.front(), frame);
    case Format::y4m:
      return join_y4m_strips(film, strips);
    default:
      return join_png_strips(film, strips);
  }
}

Bytes stream_head(const Film& film) {
  if (film.format == Format::gif) return gif_head(film.width, film.height);
  const long thousandths = std::lround(1000 * film.frames_per_second);
  const long common = std::gcd(thousandths, 1000L);
  return fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n", film.width,
                     film.height, thousandths / common, 1000 / common);
}

Bytes stream_tail(const Film& film) { return Bytes(film.format == Format::gif ? gif_tail : ""); }

}  // namespace tessarun::image

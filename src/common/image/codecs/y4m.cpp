// 4:2:0 in BT.601's limited range, which is what players assume of a stream that cannot say.

#include <algorithm>
#include <array>

#include "common/image/codecs/codecs.hpp"

namespace tessarun::image {
namespace {

using Weights = std::array<int, 3>;

// Times 65536, for 8-bit values.
constexpr Weights luma{16829, 33039, 6416};
constexpr Weights blue_chroma{-9714, -19070, 28784};
constexpr Weights red_chroma{28784, -24103, -4681};

int weigh(const Weights& weights, const char* pixel) {
  const auto* levels = reinterpret_cast<const std::uint8_t*>(pixel);
  return weights[0] * levels[0] + weights[1] * levels[1] + weights[2] * levels[2];
}

}  // namespace

Bytes encode_y4m_strip(int width, std::string_view pixels) {
  const std::size_t columns = width;
  const std::size_t rows = pixels.size() / 3 / columns;
  Bytes planes(rows * columns + 2 * ((rows + 1) / 2) * ((columns + 1) / 2), '\0');
  char* out = planes.data();
  for (std::size_t pixel = 0; pixel < rows * columns; ++pixel) {
    *out++ = static_cast<char>(16 + ((weigh(luma, &pixels[3 * pixel]) + 0x8000) >> 16));
  }
  for (const Weights& chroma : {blue_chroma, red_chroma}) {
    for (std::size_t y = 0; y < rows; y += 2) {
      for (std::size_t x = 0; x < columns; x += 2) {
        int total = 0;
        for (const std::size_t row : {y, std::min(y + 1, rows - 1)}) {
          total += weigh(chroma, &pixels[3 * (row * columns + x)]) +
                   weigh(chroma, &pixels[3 * (row * columns + std::min(x + 1, columns - 1))]);
        }
        *out++ = static_cast<char>(128 + ((total + 0x20000) >> 18));
      }
    }
  }
  return planes;
}

Bytes join_y4m_strips(const OutputSpec& spec, std::span<const Bytes> strips) {
  std::array<Bytes, 3> planes{"FRAME\n"};
  int rows_left = spec.height;
  for (const Bytes& strip : strips) {
    const int rows = std::min(rows_left, spec.strip_rows());
    rows_left -= rows;
    const std::size_t luma_bytes = static_cast<std::size_t>(rows) * spec.width;
    const std::size_t chroma_bytes = (strip.size() - luma_bytes) / 2;
    planes[0].append(strip, 0, luma_bytes);
    planes[1].append(strip, luma_bytes, chroma_bytes);
    planes[2].append(strip, luma_bytes + chroma_bytes, chroma_bytes);
  }
  return std::move(planes[0].append(planes[1]).append(planes[2]));
}

}  // namespace tessarun::image

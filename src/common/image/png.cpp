// libpng cannot join parts that were compressed apart, so this writes the few chunks itself. Each
// strip is an IDAT chunk of whole deflate blocks, followed by its Adler sum. ISA-L compresses them
// five times as fast as zlib, and unlike libdeflate it can leave a stream open.

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <memory>
#include <stdexcept>

#include "common/image/png.hpp"

namespace tessarun::image {
namespace {

using namespace std::string_view_literals;

constexpr char filter_sub = 1;
constexpr char filter_up = 2;

const Bytef* data_of(std::string_view bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

Bytes big_endian(std::size_t value) {
  Bytes bytes(4, '\0');
  boost::endian::store_big_u32(reinterpret_cast<Bytef*>(bytes.data()),
                               static_cast<std::uint32_t>(value));
  return bytes;
}

Bytes chunk(std::string_view type, std::string_view data) {
  Bytes bytes = big_endian(data.size()).append(type).append(data);
  return bytes.append(big_endian(crc32_gzip_refl(0, data_of(bytes) + 4, bytes.size() - 4)));
}

/// The first row cannot refer to the one above, which another strip has.
Bytes filtered(const PngShape& shape, std::string_view pixels) {
  const std::size_t row_bytes = static_cast<std::size_t>(shape.channels) * shape.width;
  Bytes rows(pixels.size() + pixels.size() / row_bytes, '\0');
  char* out = rows.data();
  for (const char* row = pixels.begin(); row != pixels.end(); row += row_bytes, out += row_bytes) {
    const bool is_first = row == pixels.begin();
    *out++ = is_first ? filter_sub : filter_up;
    const std::size_t plain = is_first ? shape.channels : 0;
    const char* earlier = is_first ? row : row - row_bytes;
    std::copy_n(row, plain, out);
    for (std::size_t at = plain; at < row_bytes; ++at)
      out[at] = static_cast<char>(row[at] - earlier[at - plain]);
  }
  return rows;
}

Bytes deflated(std::string_view rows) {
  const auto tables = std::make_unique_for_overwrite<std::uint8_t[]>(ISAL_DEF_LVL1_DEFAULT);
  // Room for stored blocks, to which it falls back.
  Bytes code(rows.size() + rows.size() / 4096 + 1024, '\0');
  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = tables.get();
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.flush = FULL_FLUSH;
  stream.next_in = const_cast<Bytef*>(data_of(rows));
  stream.avail_in = static_cast<std::uint32_t>(rows.size());
  stream.next_out = reinterpret_cast<Bytef*>(code.data());
  stream.avail_out = static_cast<std::uint32_t>(code.size());
  if (isal_deflate_stateless(&stream) != COMP_OK)
    throw std::runtime_error("ISA-L failed to compress a picture");
  code.resize(stream.total_out);
  return code;
}

}  // namespace

Bytes encode_png_strip(const PngShape& shape, std::string_view pixels) {
  const Bytes rows = filtered(shape, pixels);
  return chunk("IDAT", deflated(rows)) + big_endian(isal_adler32(1, data_of(rows), rows.size()));
}

Bytes join_png_strips(const PngShape& shape, int strip_rows, std::span<const Bytes> strips) {
  constexpr std::array<char, 5> colour_types{0, 0, 4, 2, 6};  // By the number of channels.
  const Bytes pixel_format{8, colour_types[shape.channels], 0, 0, 0};
  constexpr std::string_view zlib_header = "\x78\x01";
  constexpr std::string_view last_empty_block = "\x03\0"sv;
  Bytes file =
      "\x89PNG\r\n\x1a\n" +
      chunk("IHDR", (big_endian(shape.width) + big_endian(shape.height)).append(pixel_format)) +
      chunk("sRGB", "\0"sv) + chunk("IDAT", zlib_header);
  std::size_t size = file.size() + 64;
  for (const Bytes& strip : strips) size += strip.size();
  file.reserve(size);
  uLong adler = 1;
  int rows_left = shape.height;
  for (const Bytes& strip : strips) {
    const int rows = std::min(rows_left, strip_rows);
    rows_left -= rows;
    file.append(strip, 0, strip.size() - 4);
    adler = adler32_combine(adler, boost::endian::load_big_u32(data_of(strip) + strip.size() - 4),
                            rows * (long{shape.channels} * shape.width + 1));
  }
  file += chunk("IDAT", Bytes(last_empty_block) + big_endian(adler)) + chunk("IEND", "");
  return file;
}

Bytes encode_png(const PngShape& shape, std::span<const std::uint8_t> pixels) {
  const Bytes strip =
      encode_png_strip(shape, {reinterpret_cast<const char*>(pixels.data()), pixels.size()});
  return join_png_strips(shape, shape.height, {&strip, 1});
}

std::vector<std::uint8_t> decode_png(const Bytes& bytes, PngShape& shape) {
  png_image png{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) != 0) {
    png.format = shape.channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY;
    shape.width = static_cast<int>(png.width);
    shape.height = static_cast<int>(png.height);
    std::vector<std::uint8_t> pixels(std::size_t{png.width} * png.height * shape.channels);
    if (png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr) != 0) return pixels;
  }
  throw std::runtime_error(std::string("libpng failed: ") + png.message);
}

}  // namespace tessarun::image

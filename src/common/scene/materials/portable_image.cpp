#include "common/scene/materials/portable_image.hpp"

#include "common/image/png.hpp"
#include "common/image/srgb.hpp"
#include "common/scene/materials/codec.hpp"

namespace tessarun::scene {
namespace {

constexpr std::string_view png_type = "image/png";
constexpr std::string_view jpeg_type = "image/jpeg";

std::string_view media_type_of(const ImageFile& file) {
  if (file.bytes.starts_with("\x89PNG")) return png_type;
  return file.bytes.starts_with("\xff\xd8") ? jpeg_type : "";
}

/// The pixel of `source` under one of an image of another size.
const std::uint8_t* pixel_under(const Image& source, const image::PngShape& shape, std::size_t x,
                                std::size_t y) {
  return source.bytes() + 4 * (y * source.height() / shape.height * source.width() +
                               x * source.width() / shape.width);
}

std::vector<std::uint8_t> joined_pixels(const image::PngShape& shape, const Image& colours,
                                        const std::array<std::uint8_t, 256>& brightened,
                                        const Image& alphas) {
  std::vector<std::uint8_t> pixels;
  pixels.reserve(static_cast<std::size_t>(shape.width) * shape.height * shape.channels);
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      for (const std::uint8_t level : std::span(pixel_under(colours, shape, x, y), 3))
        pixels.push_back(brightened[level]);
      if (shape.channels == 4)
        pixels.push_back(pixel_under(alphas, shape, x, y)[alphas.has_alpha() ? 3 : 0]);
    }
  }
  return pixels;
}

}  // namespace

PortableImage portable_image_of(const Surface& surface, float gain) {
  const ImageFile& file = *main_texture_of(surface).file;
  const std::string_view type = media_type_of(file);
  const ImageFile* const alpha_file = surface.alpha_map.file.get();
  if (gain == 1 && alpha_file == nullptr && !type.empty()) return {file.bytes, type};

  const Image source(file.bytes, file.name);
  std::optional<Image> alphas;
  if (alpha_file != nullptr)
    alphas = alpha_file == &file ? source : Image(alpha_file->bytes, alpha_file->name);
  // A plain colour may come as a few pixels beside a fine alpha map.
  const Image& finest = alphas && alphas->size() > source.size() ? *alphas : source;
  const image::PngShape shape{finest.width(), finest.height(),
                              alphas || (surface.alpha && source.has_alpha()) ? 4 : 3};
  std::array<std::uint8_t, 256> brightened{};
  for (int level = 0; level < 256; ++level)
    brightened[level] = image::srgb_byte(
        surface.colour_map.file ? static_cast<float>(linear_of_srgb()[level]) * gain : 1);
  const std::vector<std::uint8_t> pixels =
      joined_pixels(shape, source, brightened, alphas ? *alphas : source);
  if (type == jpeg_type && shape.channels == 3)
    return {codec::encode_jpeg(shape.width, shape.height, pixels), jpeg_type};
  return {image::encode_png(shape, pixels), png_type};
}

}  // namespace tessarun::scene

#include <FreeImage.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "common/scene/materials/codec.hpp"

namespace tessarun::scene::codec {
namespace {

using Bitmap = std::unique_ptr<FIBITMAP, decltype(&FreeImage_Unload)>;

/// Feeds FreeImage, which fills in whatever lies past the end of a file.
struct Source {
  std::string_view file;
  std::size_t at = 0;
  bool is_overrun = false;

  static unsigned read(void* data, unsigned size, unsigned count, fi_handle handle) {
    Source& source = *static_cast<Source*>(handle);
    const std::size_t wanted = std::size_t{size} * count;
    const std::size_t copied = source.file.copy(static_cast<char*>(data), wanted, source.at);
    source.at += copied;
    // A JPEG is read a block ahead.
    source.is_overrun |= copied < (source.file.starts_with("\xff\xd8") ? 1 : wanted);
    return size == 0 ? 0 : static_cast<unsigned>(copied / size);
  }

  static int seek(fi_handle handle, long offset, int origin) {
    Source& source = *static_cast<Source*>(handle);
    const std::size_t base = origin == SEEK_END ? source.file.size() : source.at;
    source.at = std::min((origin == SEEK_SET ? 0 : base) + offset, source.file.size());
    return 0;
  }

  static long tell(fi_handle handle) { return static_cast<long>(static_cast<Source*>(handle)->at); }
};

/// Null unless it is in a format that stb reads too, so that both builds give one answer.
Bitmap load(std::string_view file, bool with_pixels) {
  Source source{file};
  FreeImageIO functions{Source::read, nullptr, Source::seek, Source::tell};
  const FREE_IMAGE_FORMAT format = FreeImage_GetFileTypeFromHandle(&functions, &source);
  const auto formats = {FIF_PNG, FIF_JPEG, FIF_BMP, FIF_TARGA,
                        FIF_GIF, FIF_PSD,  FIF_HDR, FIF_PBM /* with PGM and PPM */};
  Bitmap bitmap(nullptr, FreeImage_Unload);
  if (std::ranges::count(formats, format) == 0) return bitmap;
  source = {file};
  int flags = with_pixels ? 0 : FIF_LOAD_NOPIXELS;
  if (format == FIF_JPEG) flags |= JPEG_ACCURATE;
  if (format == FIF_PNG) flags |= PNG_IGNOREGAMMA;
  bitmap.reset(FreeImage_LoadFromHandle(format, &functions, &source, flags));
  const bool is_deep_map =
      bitmap && file.starts_with('P') && FreeImage_GetImageType(bitmap.get()) != FIT_BITMAP;
  if ((with_pixels && source.is_overrun) || is_deep_map) bitmap.reset();
  return bitmap;
}

/// The reader of TGA runs makes up what is missing without asking for it. If nothing is, then what
/// follows the file has no effect on its pixels.
bool is_cut_tga(std::string_view file) {
  if (file.size() < 3 || static_cast<std::uint8_t>(file[1]) > 1 || file[2] < 9 || file[2] > 11)
    return false;
  const auto pixels_before = [&](char filler) {
    const Bitmap bitmap = load(Bytes(file) + Bytes(file.size() + 4096, filler), true);
    return bitmap ? Bytes(reinterpret_cast<const char*>(FreeImage_GetBits(bitmap.get())),
                          std::size_t{FreeImage_GetPitch(bitmap.get())} *
                              FreeImage_GetHeight(bitmap.get()))
                  : Bytes(1, filler);
  };
  return pixels_before('\x80') != pixels_before('\0');
}

/// Of 32 bits a pixel. Light is encoded with a gamma of 2.2, as stb does.
Bitmap with_bytes(FIBITMAP* bitmap) {
  if (FreeImage_GetImageType(bitmap) == FIT_UINT16) {
    const Bitmap grey(FreeImage_ConvertTo8Bits(bitmap), FreeImage_Unload);
    return {FreeImage_ConvertTo32Bits(grey.get()), FreeImage_Unload};
  }
  if (FreeImage_GetImageType(bitmap) != FIT_RGBF)
    return {FreeImage_ConvertTo32Bits(bitmap), FreeImage_Unload};
  const auto width = static_cast<int>(FreeImage_GetWidth(bitmap));
  const auto height = static_cast<int>(FreeImage_GetHeight(bitmap));
  Bitmap bytes(FreeImage_Allocate(width, height, 32), FreeImage_Unload);
  const auto level = [](float light) {
    return static_cast<BYTE>(std::lround(std::min(255 * std::pow(light, 1 / 2.2F), 255.0F)));
  };
  for (int y = 0; bytes && y < height; ++y) {
    const auto* const lights = reinterpret_cast<const FIRGBF*>(FreeImage_GetScanLine(bitmap, y));
    auto* const pixels = reinterpret_cast<RGBQUAD*>(FreeImage_GetScanLine(bytes.get(), y));
    for (int x = 0; x < width; ++x) {
      pixels[x].rgbRed = level(lights[x].red);
      pixels[x].rgbGreen = level(lights[x].green);
      pixels[x].rgbBlue = level(lights[x].blue);
      pixels[x].rgbReserved = 255;
    }
  }
  return bytes;
}

}  // namespace

std::optional<std::int64_t> stated_pixels(std::string_view file) {
  const Bitmap header = load(file, false);
  // FreeImage gives no header of a GIF unless all of it is sound.
  if (!header) return file.starts_with("GIF8") ? std::optional<std::int64_t>(0) : std::nullopt;
  return std::int64_t{FreeImage_GetWidth(header.get())} * FreeImage_GetHeight(header.get());
}

std::shared_ptr<const std::uint8_t> decode(std::string_view file, int& width, int& height) {
  if (is_cut_tga(file)) return nullptr;
  Bitmap bitmap = load(file, true);
  if (bitmap) bitmap = with_bytes(bitmap.get());
  if (!bitmap) return nullptr;
  width = static_cast<int>(FreeImage_GetWidth(bitmap.get()));
  height = static_cast<int>(FreeImage_GetHeight(bitmap.get()));
  const auto pixels = std::make_shared<std::vector<std::uint8_t>>();
  pixels->reserve(std::size_t{4} * width * height);
  for (int y = height - 1; y >= 0; --y) {
    for (const RGBQUAD pixel :
         std::span(reinterpret_cast<const RGBQUAD*>(FreeImage_GetScanLine(bitmap.get(), y)), width))
      pixels->insert(pixels->end(),
                     {pixel.rgbRed, pixel.rgbGreen, pixel.rgbBlue, pixel.rgbReserved});
  }
  return {pixels, pixels->data()};
}

Bytes encode_jpeg(int width, int height, std::span<const std::uint8_t> rgb) {
  const Bitmap bitmap(FreeImage_Allocate(width, height, 24), FreeImage_Unload);
  if (!bitmap) throw std::bad_alloc();
  const std::uint8_t* next = rgb.data();
  for (int y = height - 1; y >= 0; --y) {
    for (RGBTRIPLE& pixel :
         std::span(reinterpret_cast<RGBTRIPLE*>(FreeImage_GetScanLine(bitmap.get(), y)), width)) {
      pixel.rgbtRed = *next++;
      pixel.rgbtGreen = *next++;
      pixel.rgbtBlue = *next++;
    }
  }
  Bytes file;
  const auto append = [](void* data, unsigned size, unsigned count, fi_handle to) {
    static_cast<Bytes*>(to)->append(static_cast<const char*>(data), std::size_t{size} * count);
    return count;
  };
  FreeImageIO functions{nullptr, append, nullptr, nullptr};
  if (FreeImage_SaveToHandle(FIF_JPEG, bitmap.get(), &functions, &file, jpeg_quality) == 0)
    throw std::runtime_error("FreeImage failed to write a JPEG");
  return file;
}

}  // namespace tessarun::scene::codec

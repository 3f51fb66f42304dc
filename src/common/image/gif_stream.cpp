#include "common/image/gif_stream.hpp"

#include <gif_lib.h>

#include <bit>
#include <memory>
#include <stdexcept>
#include <utility>

namespace tessarun::image {
namespace {

void check(bool succeeded) {
  if (!succeeded) throw std::runtime_error("giflib failed to encode an animation");
}

/// A file in memory, of which parts are taken.
class Encoder {
 public:
  Encoder(int width, int height) {
    constexpr std::array<GifByteType, 3> loop_for_ever{1, 0, 0};
    check(gif_ != nullptr);
    EGifSetGifVersion(gif(), true);
    check(EGifPutScreenDesc(gif(), width, height, 8, 0, nullptr) == GIF_OK &&
          EGifPutExtensionLeader(gif(), APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
          EGifPutExtensionBlock(gif(), 11, "NETSCAPE2.0") == GIF_OK &&
          EGifPutExtensionBlock(gif(), 3, loop_for_ever.data()) == GIF_OK &&
          EGifPutExtensionTrailer(gif()) == GIF_OK);
  }

  [[nodiscard]] GifFileType* gif() const { return gif_.get(); }
  Bytes take() { return std::exchange(bytes_, {}); }

 private:
  struct Close {
    void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
  };

  static int append(GifFileType* gif, const GifByteType* bytes, int count) {
    static_cast<Bytes*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
  }

  Bytes bytes_;
  std::unique_ptr<GifFileType, Close> gif_{EGifOpen(&bytes_, append, nullptr)};
};

}  // namespace

Bytes gif_head(int width, int height) { return Encoder(width, height).take(); }

Bytes gif_frame(int width, std::span<std::uint8_t> indices, const Palette& palette,
                int centiseconds) {
  const auto count = static_cast<int>(indices.size());
  Encoder encoder(width, count / width);
  encoder.take();
  auto colours = std::bit_cast<std::array<GifColorType, 256>>(palette);
  const ColorMapObject map{256, 8, false, colours.data()};
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centiseconds, NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> block{};
  EGifGCBToExtension(&control, block.data());
  check(EGifPutExtension(encoder.gif(), GRAPHICS_EXT_FUNC_CODE, 4, block.data()) == GIF_OK &&
        EGifPutImageDesc(encoder.gif(), 0, 0, width, count / width, false, &map) == GIF_OK &&
        EGifPutLine(encoder.gif(), indices.data(), count) == GIF_OK);
  return encoder.take();
}

}  // namespace tessarun::image

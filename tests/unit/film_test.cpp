#include <ImfRgbaFile.h>
#include <gmock/gmock.h>

#include "common/image/strips.hpp"
#include "common/math/random.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using image::Format;
using image::OutputSpec;

Bytes encoded(const OutputSpec& spec, std::string_view pixels) {
  const std::size_t strip_bytes = spec.pixel_bytes() * spec.width * spec.strip_rows();
  std::vector<Bytes> strips;
  for (std::size_t at = 0; at < pixels.size(); at += strip_bytes)
    strips.push_back(encode_strip(spec, pixels.substr(at, strip_bytes)));
  return join_strips(spec, strips);
}

TEST(OutputSpec, LibpngReadsJoinedStrips) {
  KeyedRandom random(1);
  for (const OutputSpec spec :
       {OutputSpec{Format::png, 1, 1}, {Format::png, 333, 187}, {Format::png, 5000, 17}}) {
    Bytes pixels(3UL * spec.width * spec.height, '\0');
    for (std::size_t at = 0; at < pixels.size(); ++at)
      pixels[at] = static_cast<char>(at / 700 % 2 == 0 ? random.next() : at / 50);
    const image::ColourImage image = image::decode_colour_png(encoded(spec, pixels));
    EXPECT_EQ(image.width, spec.width);
    EXPECT_TRUE(Bytes(image.pixels.begin(), image.pixels.end()) == pixels);
  }
}

TEST(OutputSpec, OpenExrReadsJoinedChunks) {
  const OutputSpec spec{Format::exr, 20, 37};
  std::vector<float> light;
  for (int pixel = 0; pixel < 20 * 37; ++pixel)
    light.insert(light.end(), {static_cast<float>(pixel), 0.25F, 1e9F});
  const Scratch scratch;
  Imf::RgbaInputFile file(scratch.file("f.exr", encoded(spec, image::halves_of(light))).c_str());
  std::vector<Imf::Rgba> pixels(light.size() / 3);
  file.setFrameBuffer(pixels.data(), 1, spec.width);
  file.readPixels(0, spec.height - 1);
  for (int index = 0; const Imf::Rgba& pixel : pixels) {
    ASSERT_THAT((std::array<float, 3>{pixel.r, pixel.g, pixel.b}),
                testing::ElementsAre(index++, 0.25, 65504));
  }
}

// BT.601 puts pure red at Y 81, Cb 90 and Cr 240.
TEST(OutputSpec, Y4mHasItsHeadAndBt601Planes) {
  const OutputSpec spec{Format::y4m, 3, 1, 29.97};
  EXPECT_THAT(stream_head(spec), testing::StartsWith("YUV4MPEG2 W3 H1 F2997:100 "));
  EXPECT_EQ(encoded(spec, {"\xFF\0\0\xFF\0\0\xFF\xFF\xFF", 9}),
            "FRAME\n\x51\x51\xEB\x5A\x80\xF0\x80");
}

}  // namespace
}  // namespace tessarun::test

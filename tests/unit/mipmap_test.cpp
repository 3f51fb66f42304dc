#include "common/scene/materials/mipmap.hpp"

#include <gmock/gmock.h>

#include "common/image/png.hpp"
#include "common/scene/materials/portable_image.hpp"

namespace tessarun::test {
namespace {

using scene::Mipmap;
using scene::Texture;

Bytes grey_png(int width, const std::vector<std::uint8_t>& levels) {
  return image::encode_png({width, static_cast<int>(levels.size()) / width, 1}, levels);
}

float level_at(const Mipmap& mipmap, const Texture& texture, const scene::Footprint& footprint) {
  return mipmap.at(texture, footprint).colour.x;
}

TEST(Mipmap, BlendsNeighboursUnderEachWrapMode) {
  const Mipmap ramp({grey_png(2, {0, 255}), ""}, Mipmap::Encoding::linear);
  const auto at = [&](Texture::Wrap wrap, float u) {
    return level_at(ramp, {.wraps = {wrap, wrap}}, {{u, 0.5F}});
  };
  EXPECT_NEAR(at(Texture::Wrap::repeat, 0.375F), 0.25, 1e-6);
  EXPECT_NEAR(at(Texture::Wrap::repeat, -2), 0.5, 1e-6);
  EXPECT_EQ(at(Texture::Wrap::repeat, 1.25F), 0);
  EXPECT_EQ(at(Texture::Wrap::clamp, 1.25F), 1);
  EXPECT_NEAR(at(Texture::Wrap::mirror, 1.375F), 0.75, 1e-6);
  EXPECT_EQ(level_at(ramp, {.is_blocky = true}, {{0.49F, 0.5F}}), 0);
  for (const float wild : {NAN, INFINITY, -1e30F})
    EXPECT_LE(level_at(ramp, {}, {{wild, wild}, {wild}, {0, wild}}), 1);
}

TEST(Mipmap, AveragesInLinearLightAndOnlyAlongTheFootprint) {
  std::vector<std::uint8_t> stripes(std::size_t{64} * 64);
  for (std::size_t pixel = 0; pixel < stripes.size(); ++pixel)
    stripes[pixel] = pixel % 2 == 0 ? 0 : 255;
  const Mipmap mipmap({grey_png(64, stripes), ""}, Mipmap::Encoding::srgb);
  const scene::Place white{1.5F / 64, 0.5F};
  EXPECT_NEAR(level_at(mipmap, {}, {white, {0.2F, 0}, {0, 0.2F}}), 0.5, 0.005);
  EXPECT_NEAR(level_at(mipmap, {}, {white, {1.0F / 64, 0}, {0, 4.0F / 64}}), 1, 1e-5);
}

TEST(PortableImage, KeepsAPngOrElseBrightensItAndAddsTheAlphaMap) {
  const auto file_of = [](const Bytes& bytes) {
    return std::make_shared<scene::ImageFile>(scene::ImageFile{bytes});
  };
  scene::Surface surface{.colour_map = {file_of(grey_png(1, {137}))}};
  EXPECT_EQ(portable_image_of(surface).bytes, surface.colour_map.file->bytes);
  surface.alpha_map.file = file_of(grey_png(2, {10, 200}));
  const scene::Image joined(portable_image_of(surface, 2).bytes, "");
  // sRGB encodes a quarter as 137 and a half as 188.
  EXPECT_THAT(std::vector(joined.bytes(), joined.bytes() + 8),
              testing::ElementsAre(188, 188, 188, 10, 188, 188, 188, 200));
}

}  // namespace
}  // namespace tessarun::test

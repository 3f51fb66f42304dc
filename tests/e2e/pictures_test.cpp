// Textures, holes and glass, from a scene file to each kind of picture.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "common/io/files.hpp"
#include "common/scene/files/scene_file.hpp"
#include "e2e/program.hpp"
#include "support/pictures.hpp"

namespace tessarun::test {
namespace {

using Colour = std::array<int, 3>;

std::string level_square(const std::string& name, double left, double right, double height) {
  return fmt::format(
      "o {0}\nusemtl {0}\nv {1} {3} -1\nv {1} {3} 1\nv {2} {3} 1\nv {2} {3} -1\n"
      "f -4/1 -3/2 -2/3 -1/4\n",
      name, left, right, height);
}

/// A floor of 64 stripes across x, in sRGB 188 and 137, which reflect a half and a quarter.
class Pictures : public testing::Test {
 protected:
  void SetUp() override {
    std::vector<std::uint8_t> stripes(1024);
    std::vector<std::uint8_t> holes(1024);
    for (std::size_t x = 0; x < stripes.size(); ++x) {
      stripes[x] = x / 16 % 2 == 0 ? 188 : 137;
      holes[x] = x / 16 % 2 == 0 ? 0 : 255;
    }
    write_file(scratch.path("stripes.png"), image::encode_png({1024, 1, 1}, stripes));
    write_file(scratch.path("holes.png"), image::encode_png({1024, 1, 1}, holes));
    write_file(scratch.path("scene.mtl"),
               "newmtl floor\nmap_Kd stripes.png\nnewmtl comb\nKd 0\nmap_d holes.png\n"
               "newmtl pane\nKd 0\nillum 4\nTf 0.5 1 1\n");
  }

  [[nodiscard]] std::string scene_with(const std::string& more) const {
    return scratch.file("scene.obj", "mtllib scene.mtl\nvt 0 0\nvt 0 1\nvt 1 1\nvt 1 0\n" +
                                         level_square("floor", -1, 1, 0) + more);
  }

  /// The middles of the two stripes right of x = 0, from far above.
  [[nodiscard]] std::array<Colour, 2> stripes_in(const Words& job) const {
    const std::string picture = scratch.path("picture.png");
    record_of(job + Words{"--camera", "0,0.5,0.001,0,0,0", "--size", "120x120", "-o", picture}, 2);
    const image::ColourImage image = image::decode_colour_png(read_file(picture));
    const auto at = [&](int x) {
      const int first = 3 * (60 * 120 + x);
      return Colour{image.pixels[first], image.pixels[first + 1], image.pixels[first + 2]};
    };
    return {at(64), at(72)};
  }

  [[nodiscard]] Words bake_of(const std::string& scene) const {
    return {"radiosity", "solve",     scene,   "--sun", "0,1,0,1000", "--white",
            "1000",      "--quality", "draft", "-o",    baked};
  }

  static auto is_about(int red, int green_and_blue) {
    const auto near = [](int level) {
      return testing::AllOf(testing::Ge(level - 3), testing::Le(level + 3));
    };
    return testing::ElementsAre(near(red), near(green_and_blue), near(green_and_blue));
  }

  Scratch scratch;
  std::string baked = scratch.path("baked.glb");
};

TEST_F(Pictures, ATextureIsSharpInABakeInItsFilmAndInARender) {
  const auto stripes = testing::ElementsAre(is_about(188, 188), is_about(137, 137));
  EXPECT_THAT(stripes_in(bake_of(scene_with(""))), stripes);
  EXPECT_THAT(stripes_in({"render", "run", baked}), stripes);
  const auto [light, dark] = stripes_in({"render", "run", scene_with(""), "--lights", "0"});
  EXPECT_NEAR(std::pow(1.0 * light[0] / dark[0], 2.2), 2, 0.05);
}

// Twice the light that is white would be clamped in the vertex colours.
TEST_F(Pictures, AGlbBrightensADarkTextureInStrongLight) {
  record_of(bake_of(scene_with("")) + Words{"--exposure", "1"});
  const scene::LitMesh mesh = scene::read_lit_mesh(baked).value_or(scene::LitMesh{});
  ASSERT_EQ(mesh.paints.size(), 1U);
  EXPECT_NEAR(mesh.paint_light[0].x / mesh.white, 1, 0.01);
  EXPECT_THAT(stripes_in({"render", "run", baked}),
              testing::ElementsAre(is_about(255, 255), is_about(188, 188)));
}

// The pane halves the red on its way down and again on its way up: an eighth is 99, a sixteenth 71.
TEST_F(Pictures, GlassTintsWhatIsBehindIt) {
  const auto tinted = testing::ElementsAre(is_about(99, 188), is_about(71, 137));
  EXPECT_THAT(stripes_in(bake_of(scene_with(level_square("pane", -2, 2, 0.25)))), tinted);
  EXPECT_THAT(stripes_in({"render", "run", baked}), tinted);
}

TEST_F(Pictures, HolesAreCutAtThePixelsOfTheirTexture) {
  const std::string scene = scene_with(level_square("comb", -1, 1, 0.01));
  const auto is_cut = testing::ElementsAre(testing::Each(testing::Gt(100)), is_about(0, 0));
  EXPECT_THAT(stripes_in(bake_of(scene)), is_cut);
  EXPECT_THAT(stripes_in({"render", "run", baked}), is_cut);
  EXPECT_THAT(stripes_in({"render", "run", scene, "--lights", "0"}), is_cut);
}

TEST_F(Pictures, HolesAndGlassThatLieInAFaceShowThatFace) {
  const Words film{"render", "run", scene_with(level_square("comb", -0.25, 1.75, 0)), "--lights",
                   "0"};
  const auto is_cut = testing::ElementsAre(testing::Each(testing::Gt(100)), is_about(0, 0));
  EXPECT_THAT(stripes_in(film), is_cut);
  EXPECT_THAT(stripes_in(bake_of(film[2])), is_cut);

  const std::string glazed = scene_with(level_square("pane", -0.5, 0.5, 0));
  const auto is_tinted_floor = testing::Each(testing::Truly(
      [](const Colour& colour) { return colour[1] > 100 && colour[0] < colour[1] - 20; }));
  EXPECT_THAT(stripes_in(film), is_tinted_floor);
  EXPECT_THAT(stripes_in(bake_of(glazed)), is_tinted_floor);
}

TEST_F(Pictures, NoFacesOfAGlbCoincideAndItIsInMetres) {
  record_of(bake_of(scene_with("")) + Words{"--two-sided", "--unit", "mm"});
  const scene::Bounds bounds =
      scene::bounds_of(scene::read_lit_mesh(baked).value_or(scene::LitMesh{}).positions);
  EXPECT_NEAR(bounds.high.x, 0.001, 1e-7);
  EXPECT_EQ(bounds.high.y, 0);
  EXPECT_THAT(-bounds.low.y, testing::AllOf(testing::Gt(1e-8), testing::Lt(1e-7)));
}

}  // namespace
}  // namespace tessarun::test

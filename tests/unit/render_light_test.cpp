#include <gmock/gmock.h>

#include <numbers>

#include "common/image/png.hpp"
#include "common/render/balance/cost_map.hpp"
#include "support/local_renderer.hpp"
#include "support/scene_checks.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using render::Method;
using render::SequenceOptions;
using scene::Rgb;
using scene::Vector;

void add_level_square(scene::Scene& scene, Vector centre, double half, std::uint32_t material = 0) {
  const auto corner = [&](double x, double z) { return centre + Vector{x, 0, z} * half; };
  scene.triangles.push_back({{corner(-1, -1), corner(-1, 1), corner(1, 1)}, material});
  scene.triangles.push_back({{corner(-1, -1), corner(1, 1), corner(1, -1)}, material});
}

/// A floor at height 0 that reflects a half, a quarter and all of the light.
scene::Scene floor_under(std::vector<scene::Lamp> lamps) {
  scene::Scene scene{.materials = {{{0.5F, 0.25F, 1}}, {{}, {4, 4, 0.5F}}},
                     .objects = {"floor"},
                     .lamps = std::move(lamps)};
  add_level_square(scene, {}, 20);
  return scene;
}

class LightOnAFloor : public testing::TestWithParam<Method> {
 protected:
  /// From straight above, with a pixel for each metre of floor. Pixel 10 is at x = 0.
  [[nodiscard]] Photo photo_of(const scene::Scene& scene) {
    return photo_of(render::render_scene_of(scene));
  }
  [[nodiscard]] Photo photo_of(render::RenderScene scene) {
    options.method = GetParam();
    scene.up = {0, 0, -1};
    return LocalRenderer(std::move(scene), options).photo();
  }

  SequenceOptions options{.fixed_camera = scene::Camera{{0, 10.5, 0}, {}},
                          .width = 21,
                          .height = 21,
                          .fov_degrees = 90,
                          .lights = 0,
                          .white = 1,
                          .ambient = 0};
};

// 100 cd at a height of 4 give 100 / 16 lux below, and 100 * 0.8 / 25 at 3 to the side.
TEST_P(LightOnAFloor, APointLightFallsOffByTheSquareAndTheCosine) {
  const Photo photo = photo_of(floor_under({{{0, 4, 0}, {100, 100, 100}}}));
  EXPECT_THAT(photo.at(10, 10), is_near(Rgb{0.5F, 0.25F, 1} * 6.25F));
  EXPECT_THAT(photo.at(13, 10), is_near(Rgb{0.5F, 0.25F, 1} * 3.2F));
  EXPECT_THAT(photo.at(10, 7), is_near(Rgb{0.5F, 0.25F, 1} * 3.2F));
}

// 1 - (4/6)^4 = 65/81 and 1 - (5/6)^4 = 671/1296.
TEST_P(LightOnAFloor, ARangeFadesItToNothing) {
  const Photo photo =
      photo_of(floor_under({{.position = {0, 4, 0}, .intensity = {100, 100, 100}, .range = 6}}));
  EXPECT_NEAR(photo.at(10, 10).z, 6.25 * 65 / 81, 1e-4);
  EXPECT_NEAR(photo.at(13, 10).z, 3.2 * 671 / 1296, 1e-4);
  EXPECT_EQ(photo.at(15, 10), Rgb{});
}

// A cosine of 0.8 is half way from 0.7 to 0.9, and the fade is squared.
TEST_P(LightOnAFloor, ASpotFadesBetweenItsCones) {
  const Photo photo = photo_of(floor_under({{{0, 4, 0}, {100, 100, 100}, {0, -1, 0}, 0.9F, 0.7F}}));
  EXPECT_NEAR(photo.at(10, 10).z, 6.25, 1e-4);
  EXPECT_NEAR(photo.at(13, 10).z, 3.2 / 4, 1e-4);
  EXPECT_EQ(photo.at(15, 10), Rgb{});
}

TEST_P(LightOnAFloor, ASunGivesItsLuxTimesTheCosine) {
  scene::Scene scene = floor_under({});
  scene.suns = {{{0.6, 0.8, 0}, {1000, 1000, 1000}}};
  EXPECT_NEAR(photo_of(scene).at(2, 17).z, 800, 0.1);
}

// A light at (6, 4) and a plate at (3, 2) put a shadow on the origin.
TEST_P(LightOnAFloor, APlateCastsAShadowUnlessThatIsTurnedOff) {
  scene::Scene scene = floor_under({{{6, 4, 0}, {100, 100, 100}}});
  add_level_square(scene, {3, 2, 0}, 0.25);
  const Photo shadowed = photo_of(scene);
  options.shadows = false;
  const Photo open = photo_of(scene);
  EXPECT_NEAR(open.at(10, 10).z, 400 / std::pow(52, 1.5), 1e-4);
  EXPECT_EQ(shadowed.at(10, 10), Rgb{});
  EXPECT_EQ(shadowed.at(10, 12), open.at(10, 12));
}

// sRGB encodes 0.5 as 188 and 0.25 as 137.
TEST_P(LightOnAFloor, ExposureAndWhiteScaleTheLightBeforeSrgb) {
  options.white = 25;
  options.exposure_stops = 2;
  const Photo photo = photo_of(floor_under({{{0, 4, 0}, {100, 100, 100}}}));
  EXPECT_EQ(photo.srgb.substr(3 * (10UL * 21 + 10), 3), "\xBC\x89\xFF");
}

TEST_P(LightOnAFloor, SamplesAverageAnEdgeAndClampOnlyWhatIsShown) {
  scene::Scene scene = floor_under({});
  add_level_square(scene, {5, 1e-3, 0}, 5, 1);
  options.samples = 16;
  const Photo photo = photo_of(scene);
  EXPECT_THAT(photo.at(10, 10), is_near(Rgb{2, 2, 0.25F}));
  EXPECT_EQ(photo.srgb.substr(3 * (10UL * 21 + 10), 3), "\xBC\xBC\x89");
}

TEST_P(LightOnAFloor, ABakedMeshShowsItsOwnLightThroughBacks) {
  const scene::LitMesh mesh{
      .positions = {{-9, 0, -9}, {-9, 0, 18}, {18, 0, -9}, {-9, 5, -9}, {18, 5, -9}, {-9, 5, 18}},
      .radiosity = {{3, 0, 0}, {0, 6, 0}, {0, 0, 9}, {}, {}, {}},
      .faces = {{0, 1, 2}, {3, 4, 5}},
      .sky = {7, 8, 9}};
  const Photo photo = photo_of(render::render_scene_of(mesh));
  EXPECT_THAT(photo.at(10, 10), is_near(Rgb{1, 2, 3}));
  EXPECT_THAT(photo.at(0, 0), is_near(Rgb{7, 8, 9}));
}

/// A floor in 100 lux of sun from above, with a sheet of this material over the half where x > 0.
scene::Scene sunlit_floor_behind(const scene::Material& material) {
  scene::Scene scene = floor_under({});
  scene.suns = {{{0, 1, 0}, {100, 100, 100}}};
  scene.materials.push_back(material);
  add_level_square(scene, {9.75, 5, 0}, 10, 2);
  return scene;
}

TEST_P(LightOnAFloor, GlassTintsTheSunAndTheViewOnceEvenAsASlab) {
  scene::Scene scene =
      sunlit_floor_behind({.coverage = 0, .glazing = 1, .transmittance = {0.8F, 0.4F, 0.1F}});
  const Rgb twice_through = Rgb{50, 25, 100} * Rgb{0.64F, 0.16F, 0.01F};
  EXPECT_LT(length(photo_of(scene).at(10, 10) - twice_through), 0.01);
  add_level_square(scene, {9.75, 4.99, 0}, 10, 2);
  for (scene::Triangle& face : std::span(scene.triangles).last(2))
    std::swap(face.corners[0], face.corners[1]);
  EXPECT_LT(length(photo_of(scene).at(10, 10) - twice_through), 0.01);
  EXPECT_LT(length(photo_of(scene).at(5, 10) - Rgb{50, 25, 100}), 0.01);
}

TEST_P(LightOnAFloor, AVeilShowsItsShareAndPassesTheRest) {
  const Photo photo = photo_of(sunlit_floor_behind({.reflectance = {1, 0, 0}, .coverage = 0.25F}));
  EXPECT_LT(length(photo.at(12, 10) - (Rgb{25, 0, 0} + Rgb{50, 25, 100} * (0.75F * 0.75F))), 0.01);
}

TEST_P(LightOnAFloor, TheFilesNormalsShade) {
  scene::Scene scene = floor_under({});
  scene.suns = {{{0, 1, 0}, {100, 100, 100}}};
  for (scene::Triangle& face : scene.triangles) face.normals.fill({0.6F, 0.8F, 0});
  EXPECT_NEAR(photo_of(scene).at(10, 10).z, 80, 0.01);
}

// The sheet is red for its first quarter along x, then a hole, and then both again.
TEST_P(LightOnAFloor, ACutOutShowsItsTextureAndCastsItsShadow) {
  scene::Scene scene = sunlit_floor_behind({});
  const std::vector<std::uint8_t> pixels{255, 0, 0, 255, 0, 255, 0, 0};
  scene.surfaces = {{.colour = {1, 1, 1},
                     .alpha = 1,
                     .alpha_cutoff = 0.5F,
                     .colour_map = {.file = std::make_shared<scene::ImageFile>(
                                        scene::ImageFile{image::encode_png({2, 1, 4}, pixels)}),
                                    .is_blocky = true}}};
  for (scene::Triangle& face : std::span(scene.triangles).last(2)) {
    face.mapping = static_cast<std::uint32_t>(scene.mappings.size());
    scene::Mapping& mapping = scene.mappings.emplace_back(scene::Mapping{face.corners});
    for (int corner = 0; corner < 3; ++corner)
      mapping.places[corner] = {static_cast<float>(face.corners[corner].x / 8), 0.5F};
  }
  options.fixed_camera = scene::Camera{{0, 1000, 0}, {}};
  options.fov_degrees = 2 * std::atan(10.5 / 1000) * 180 / std::numbers::pi;
  const Photo photo = photo_of(scene);
  EXPECT_LT(length(photo.at(12, 10) - Rgb{100, 0, 0}), 0.05);
  EXPECT_LT(length(photo.at(16, 10) - Rgb{50, 25, 100}), 0.05);

  // From the side, the red part's shadow falls under the hole.
  scene.suns = {{unit(Vector{-4, 5, 0}), {100, 100, 100}}};
  EXPECT_EQ(photo_of(scene).at(16, 10), Rgb{});
}

/// The floor's image has its right towards `right`, and its top towards -z.
scene::Scene floor_with(scene::Texture scene::Surface::*map, std::vector<std::uint8_t> pixel,
                        float right = 1) {
  scene::Scene scene = floor_under({});
  scene.surfaces = {{.colour = {1, 1, 1}}};
  (scene.surfaces[0].*map).file =
      std::make_shared<scene::ImageFile>(scene::ImageFile{image::encode_png({1, 1, 3}, pixel)});
  for (scene::Triangle& face : scene.triangles) {
    face.mapping = static_cast<std::uint32_t>(scene.mappings.size());
    scene::Mapping& mapping = scene.mappings.emplace_back(scene::Mapping{face.corners});
    for (int corner = 0; corner < 3; ++corner) {
      const scene::Vector32 at = face.corners[corner].as<float>();
      mapping.places[corner] = {at.x * right, at.z};
    }
  }
  return scene;
}

// 204, 189 and 209 encode (0.6, 0.48, 0.64), to two digits.
TEST_P(LightOnAFloor, ANormalMapLeansToTheImagesRightAndTopEvenWhenMirrored) {
  for (const float right : {1.0F, -1.0F}) {
    scene::Scene scene = floor_with(&scene::Surface::normal_map, {204, 189, 209}, right);
    for (const Vector sun : {Vector{0, 1, 0}, Vector{0.6, 0.8, 0}, Vector{0, 0.8, -0.6}}) {
      scene.suns = {{sun, {100, 100, 100}}};
      EXPECT_NEAR(photo_of(scene).at(10, 10).x, 100 * dot(sun, {0.6 * right, 0.64, -0.48}), 0.5);
    }
  }
}

TEST_P(LightOnAFloor, AnOcclusionMapDimsOnlyTheAmbientLight) {
  scene::Scene scene = floor_with(&scene::Surface::occlusion_map, {51, 255, 255});
  scene.suns = {{{0, 1, 0}, {100, 100, 100}}};
  options.ambient = 40;
  const auto ambient_at = [&](float strength) {
    scene.surfaces[0].occlusion_strength = strength;
    return photo_of(scene).at(10, 10).x - 100;
  };
  EXPECT_GT(ambient_at(0), 5);
  EXPECT_NEAR(ambient_at(1) / ambient_at(0), 0.2, 1e-3);
  EXPECT_NEAR(ambient_at(0.5F) / ambient_at(0), 0.6, 1e-3);
}

TEST_P(LightOnAFloor, AnUnlitSurfaceShowsItsColourInAnyLight) {
  scene::Scene scene = floor_under({});
  scene.surfaces = {{.colour = {0.5F, 0.25F, 1}, .is_unlit = true}};
  scene.suns = {{{0, 1, 0}, {100, 100, 100}}};
  options.white = 8;
  EXPECT_THAT(photo_of(scene).at(10, 10), is_near(Rgb{0.5F, 0.25F, 1}));
}

INSTANTIATE_TEST_SUITE_P(Kernels, LightOnAFloor, testing::Values(Method::tuned, Method::reference),
                         [](const auto& test) {
                           return test.param == Method::tuned ? "Tuned" : "Reference";
                         });

TEST(Pillars, TunedRenderersAgreeWithEachOtherWithAnyCutAndWithTheReference) {
  LocalRenderer renderer(render::render_scene_of(render::pillars()), {.path = "fly",
                                                                      .width = 75,
                                                                      .height = 42,
                                                                      .lights = 200,
                                                                      .samples = 2,
                                                                      .shadows = true,
                                                                      .seed = 7});
  EXPECT_EQ((renderer.scene.geometry.facets.size() + 5000) / 10'000, 10U);
  const render::View view = renderer.sequence.setup(40).view;
  const Photo whole = renderer.photo(40);
  for (int regions = 3; const Isa isa : supported_isas()) {
    const auto split =
        render::CostTable(render::CostMap::by_area(renderer.tiles)).split(regions += 4);
    EXPECT_EQ(renderer.photo(view, renderer.sequence.shading(), isa, split).linear, whole.linear)
        << name_of(isa);
  }

  render::Shading plain = renderer.sequence.shading();
  plain.method = Method::reference;
  const Photo reference = renderer.photo(view, plain, Isa::portable, {renderer.tiles.frame()});
  int differing = 0;
  for (std::size_t index = 0; index < whole.linear.size(); ++index) {
    differing += static_cast<int>(std::abs(whole.linear[index] - reference.linear[index]) > 1e-3);
  }
  EXPECT_LE(differing, 9) << "only a ray that grazes an edge may go the other way";
  EXPECT_GT(std::ranges::max(whole.linear), 0.5);
}

TEST(UnseenLights, AreDroppedOnlyOutOfReachOfThePicture) {
  render::View view{render::lens_of({{}, {0, 0, -1}, {0, 1, 0}, 90}, 10, 10)};
  // Each is 1 / sqrt(2) outside one side of the view.
  for (const scene::Vector32 place :
       {scene::Vector32{2, 0, -1}, {-2, 0, -1}, {0, 2, -1}, {0, -2, -1}}) {
    for (const float range : {0.69F, 0.72F}) view.lights.push_back({place, 1 / (range * range)});
  }
  render::drop_unseen_lights(view, 10, 10);
  EXPECT_THAT(view.lights,
              testing::AllOf(testing::SizeIs(4),
                             testing::Each(testing::Field(&render::Light::inverse_range_squared,
                                                          testing::Lt(2)))));
}

}  // namespace
}  // namespace tessarun::test

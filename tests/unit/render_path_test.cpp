#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "common/io/files.hpp"
#include "support/local_renderer.hpp"
#include "support/rooms.hpp"
#include "support/scene_checks.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using scene::Vector;

Vector eye_of(const LocalRenderer& renderer, int frame) {
  return renderer.sequence.setup(frame).view.lens.eye.as<double>() * renderer.scene.scale +
         renderer.scene.centre;
}

render::RenderScene room_with_a_column() {
  Rooms rooms;
  rooms.object("room", grey(0.5F)).room({}, {8, 3, 6});
  rooms.object("column", grey(0.5F)).sphere({4, 1.5, 3}, 1, 8);
  rooms.object("corner", grey(0.5F))
      .sphere({0.6, 0.6, 0.6}, 0.5, 8)
      .sphere({7.4, 2.4, 5.4}, 0.5, 8);
  return render::render_scene_of(rooms.scene);
}

TEST(Paths, OrbitAndFlyStayInARoomAndOutOfItsFurniture) {
  for (const char* path : {"orbit", "fly"}) {
    const LocalRenderer renderer(room_with_a_column(), {.path = path, .frames = 150});
    for (int frame = 0; frame < 150; ++frame) {
      const Vector eye = eye_of(renderer, frame);
      ASSERT_EQ(highest_of(lowest_of(eye, {8, 3, 6}), {}), eye) << path << frame;
      ASSERT_GT(length(eye - Vector{4, 1.5, 3}), 0.9) << path << frame;
    }
  }
}

TEST(Paths, FlyCutsEveryThirtyFramesAndNowhereElse) {
  const LocalRenderer renderer(room_with_a_column(), {.path = "fly", .frames = 100});
  for (int frame = 1; frame < 100; ++frame) {
    EXPECT_EQ(renderer.sequence.setup(frame).view_features.is_cut_from(
                  renderer.sequence.setup(frame - 1).view_features),
              frame % 30 == 0)
        << frame;
  }
}

TEST(Paths, ACsvIsLinearBetweenRowsAndCutsAtEqualTimes) {
  const Scratch scratch;
  const std::string file = scratch.file(
      "p.csv",
      "\xEF\xBB\xBFTime "
      "(s),x,y,z,tx,ty,tz\r\n1,0,1,0,9,9,9\r\n2,4,1,2,9,9,9\r\n2,7,2,1,9,9,9\r\n3,7,2,5,9,9,9\r\n");
  const LocalRenderer timed(room_with_a_column(), {.path = file, .frames_per_second = 4});
  EXPECT_EQ(timed.sequence.frames(), 9);
  EXPECT_THAT(eye_of(timed, 3), is_near(Vector{3, 1, 1.5}));
  EXPECT_THAT(eye_of(timed, 4), is_near(Vector{7, 2, 1}));
  EXPECT_THAT(eye_of(LocalRenderer(room_with_a_column(), {.path = file, .frames = 5}), 3),
              is_near(Vector{7, 2, 3}));
}

TEST(Paths, ACsvsColumnsGoByTheirNames) {
  const Scratch scratch;
  EXPECT_THAT(render::read_waypoints(
                  scratch.file("p.csv", "target x,target z,target y,x,z,y,t\n1,2,3,4,5,6,7"))
                  .points,
              testing::ElementsAre(testing::FieldsAre(7, Vector{4, 6, 5}, Vector{1, 3, 2})));
}

TEST(Paths, ABadCsvIsRefusedWithItsLine) {
  const Scratch scratch;
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "there is no row"},
           {"0,5;1.5;2;3;4;5;6", ":1: x cannot be '1.5'; write all decimals with a point"},
           {"0 1 2 3 4 5 nan", "tz cannot be 'nan'"},
           {"1 0 0 0 1 1 1\n0 0 0 0 1 1 1", ":2: the time goes back"},
           {"time,x,y,z,yaw,pitch,roll\n0,1,2,3,4,5,6", "'tx' is missing"},
           {"0 1 1 1 1 1 1", "stands on its target"},
           {"Time (ms),x,y,z,tx,ty,tz\n0,1,2,3,4,5,6", "time is in 'ms'"},
           {"0 1 2 3 4 5 6\n#REF!,1,2,3,4,5,6", "spreadsheet's error"}}) {
    const std::string file = scratch.file("p.csv", text);
    EXPECT_THAT([&] { return render::read_waypoints(file); }, is_refused_with(cause));
  }
}

/// A white triangle in the plane z = 0, a camera at z = 4 and a lamp, of which one is moved along
/// x from 0 at time 0 to 8 at time 2. The cubic starts with a slope of 12 and ends flat.
std::string animated_gltf(const Scratch& scratch, int node, const std::string& interpolation) {
  const bool is_cubic = interpolation == "CUBICSPLINE";
  std::vector<float> numbers{-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 2};
  for (const float x : is_cubic ? std::vector<float>{0, 0, 12, 0, 8, 0} : std::vector<float>{0, 8})
    numbers.insert(numbers.end(), {x, 0, 0});
  std::ignore =
      scratch.file("s.bin", {reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size()});
  auto document =
      nlohmann::json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2]}],
    "nodes": [{"mesh": 0}, {"children": [3]}, {"children": [4]}, {"camera": 0, "translation": [0, 0, 4]},
              {"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 4}]}},
    "cameras": [{"type": "perspective", "perspective": {"yfov": 1.5707963, "znear": 0.1}}],
    "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                  {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
                  {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "type": "VEC3"}]})");
  document["accessors"][2]["count"] = is_cubic ? 6 : 2;
  document["buffers"] = {{{"uri", "s.bin"}, {"byteLength", 4 * numbers.size()}}};
  document["bufferViews"] = {{{"buffer", 0}, {"byteLength", 4 * numbers.size()}}};
  document["animations"][0]["samplers"][0] = {
      {"input", 1}, {"output", 2}, {"interpolation", interpolation}};
  document["animations"][0]["channels"][0] = {
      {"sampler", 0}, {"target", {{"node", node}, {"path", "translation"}}}};
  return scratch.file("s.gltf", document.dump());
}

// The cubic's middle is 8 / 2 + 2 * 12 / 8.
TEST(GltfAnimation, MovesTheCameraInAllThreeModes) {
  const Scratch scratch;
  for (const auto& [mode, middle] :
       {std::pair{"STEP", 0.0}, {"LINEAR", 4.0}, {"CUBICSPLINE", 7.0}}) {
    const LocalRenderer renderer(render::read_render_scene(animated_gltf(scratch, 1, mode), ""),
                                 {});
    EXPECT_EQ(renderer.sequence.frames(), 61);
    EXPECT_THAT(eye_of(renderer, 30), is_near(Vector{middle, 0, 4})) << mode;
    EXPECT_THAT(eye_of(renderer, 60), is_near(Vector{8, 0, 4})) << mode;
  }
}

// At frame 15 the lamp or the triangle is at x = 2, which leaves 4 cd at 45 degrees and sqrt(8).
TEST(GltfAnimation, MovesLampsAndMeshes) {
  const Scratch scratch;
  const render::SequenceOptions options{.width = 9, .height = 9, .white = 1, .ambient = 0};
  LocalRenderer lamp(render::read_render_scene(animated_gltf(scratch, 2, "LINEAR"), ""), options);
  const float albedo =
      lamp.scene.geometry.materials.at(lamp.scene.geometry.facets[0].material).albedo.x;
  EXPECT_NEAR(lamp.photo(0).at(4, 4).x, albedo, 1e-4);
  EXPECT_NEAR(lamp.photo(15).at(4, 4).x, albedo * 0.353553, 1e-4);

  LocalRenderer mesh(render::read_render_scene(animated_gltf(scratch, 0, "LINEAR"), ""), options);
  EXPECT_EQ(mesh.photo(15).at(4, 4), mesh.sequence.shading().background);
  EXPECT_NEAR(mesh.photo(15).at(6, 4).x, albedo * 8 / std::pow(4 + 256.0 / 81, 1.5), 1e-4);
}

TEST(GltfAnimation, AMovingMeshTakesShadowsAndIsFramedByTheOrbit) {
  const Scratch scratch;
  LocalRenderer renderer(
      render::read_render_scene(animated_gltf(scratch, 0, "LINEAR"), ""),
      {.path = "orbit", .width = 64, .height = 36, .lights = 50, .shadows = true});
  ASSERT_EQ(renderer.sequence.frames(), 61);
  for (const int frame : {0, 30, 60}) {
    const Photo photo = renderer.photo(frame);
    EXPECT_GT(std::ranges::max(photo.linear),
              largest(renderer.sequence.shading().background) * renderer.sequence.shading().gain)
        << frame;
  }
}

TEST(GltfAnimation, AMeshGrowsFromARestingScaleOfZero) {
  const Scratch scratch;
  auto document = nlohmann::json::parse(read_file(animated_gltf(scratch, 0, "LINEAR")));
  document["nodes"][0]["scale"] = {0, 0, 0};
  document["animations"][0]["channels"][0]["target"]["path"] = "scale";
  const std::array<float, 17> numbers{-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 2, 0, 0, 0, 1, 1, 1};
  std::ignore =
      scratch.file("s.bin", {reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
  LocalRenderer renderer(render::read_render_scene(scratch.file("s.gltf", document.dump()), ""),
                         {.width = 9, .height = 9, .white = 1});
  EXPECT_EQ(renderer.photo(0).at(4, 4), renderer.sequence.shading().background);
  EXPECT_GT(renderer.photo(60).at(4, 4).x, 0.5);
}

}  // namespace
}  // namespace tessarun::test

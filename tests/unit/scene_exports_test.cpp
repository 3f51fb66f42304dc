#include <gmock/gmock.h>
#include <tiny_gltf.h>

#include <cstring>

#include "common/image/srgb.hpp"
#include "common/io/files.hpp"
#include "common/scene/exports/exports.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using scene::Camera;
using scene::LitMesh;
using scene::Rgb;
using scene::Vector;
using scene::Vector32;
using testing::AllOf;
using testing::ElementsAre;
using testing::Gt;
using testing::HasSubstr;
using testing::Lt;

constexpr Vector survey_origin{512000.001, 5403000.002, 300};

/// Its front is the side that `across` x `along` points to.
void add_quad(LitMesh& mesh, const std::string& name, Vector corner, Vector across, Vector along,
              Rgb light) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(),
                        {corner, corner + across, corner + across + along, corner + along});
  mesh.radiosity.resize(first + 4, light);
  mesh.faces.push_back({first, first + 1, first + 2});
  mesh.faces.push_back({first, first + 2, first + 3});
  mesh.objects.push_back({name, 2});
}

/// A unit square that faces +Z. Shown in sRGB as 188, 124, 0.
LitMesh square_at(Vector corner) {
  LitMesh mesh;
  mesh.white = 200;
  add_quad(mesh, "square", corner, {1, 0, 0}, {0, 1, 0}, {100, 40, 0});
  return mesh;
}

template <class Value>
Value value_at(const void* bytes, std::size_t offset) {
  Value value;
  std::memcpy(&value, static_cast<const char*>(bytes) + offset, sizeof value);
  return value;
}

class SceneExports : public testing::Test {
 protected:
  /// The header and the body.
  [[nodiscard]] std::pair<std::string, Bytes> ply_of(const LitMesh& mesh) const {
    write_ply(path_, mesh, *threads_);
    const Bytes bytes = read_file(path_);
    const std::size_t end = bytes.find("end_header\n");
    return {bytes.substr(0, end), bytes.substr(end + std::strlen("end_header\n"))};
  }

  [[nodiscard]] tinygltf::Model glb_of(const LitMesh& mesh) const {
    write_glb(path_, mesh);
    const Bytes bytes = read_file(path_);
    EXPECT_EQ(value_at<std::uint32_t>(bytes.data(), 8), bytes.size());
    EXPECT_EQ(value_at<std::uint32_t>(bytes.data(), 12) % 4, 0U);
    tinygltf::Model model;
    std::string complaints;
    EXPECT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &complaints, &complaints, path_))
        << complaints;
    return model;
  }

  [[nodiscard]] image::ColourImage preview_of(const LitMesh& mesh, const Camera& camera) const {
    write_preview(path_, mesh, camera, 21, 10, Isa::portable, *threads_);
    return image::decode_colour_png(read_file(path_));
  }
  [[nodiscard]] Camera overview(const LitMesh& mesh) const {
    return overview_of(mesh, Isa::portable, *threads_);
  }

 private:
  std::unique_ptr<Threads> threads_ = Threads::make(Threading::threads, 3);
  Scratch scratch_;
  std::string path_ = scratch_.path("out");
};

template <class Value>
Value element_of(const tinygltf::Model& model, int accessor, std::size_t index) {
  const tinygltf::BufferView& view = model.bufferViews.at(model.accessors.at(accessor).bufferView);
  return value_at<Value>(model.buffers.at(0).data.data(), view.byteOffset + index * sizeof(Value));
}

std::array<int, 3> pixel_at(const image::ColourImage& picture, int x, int y) {
  const int first = 3 * (y * picture.width + x);
  return {picture.pixels.at(first), picture.pixels.at(first + 1), picture.pixels.at(first + 2)};
}

TEST(Srgb, InvertsTheStandardsDecodingAndClamps) {
  for (int level = 0; level < 256; ++level) {
    const double encoded = level / 255.0;
    const double linear =
        encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
    EXPECT_EQ(image::srgb_byte(static_cast<float>(linear)), level);
  }
  EXPECT_EQ(image::srgb_byte(-1), 0);
  EXPECT_EQ(image::srgb_byte(NAN), 0);
  EXPECT_EQ(image::srgb_byte(INFINITY), 255);
}

TEST(ColourImage, SurvivesPng) {
  const image::ColourImage picture{1, 3, {0, 1, 2, 255, 128, 7, 9, 200, 31}};
  EXPECT_EQ(image::decode_colour_png(encode_png(picture)).pixels, picture.pixels);
  EXPECT_THROW(std::ignore = image::decode_colour_png("not a picture"), std::runtime_error);
}

TEST(Camera, HasARightHandedBasisWhereverItLooks) {
  EXPECT_EQ(basis_of(Camera{{}, {0, 0, -5}, {0, 2, 0}}).right, (Vector{1, 0, 0}));
  for (const Vector target : {Vector{1, 2, 3}, Vector{0, 4, 0}, Vector{0, -4, 0}, Vector{}}) {
    const auto [right, up, forward] = basis_of(Camera{{}, target, {0, 1, 0}});
    EXPECT_NEAR(length(right), 1, 1e-12);
    EXPECT_NEAR(length(up), 1, 1e-12);
    EXPECT_NEAR(length(cross(up, right) - forward), 0, 1e-12);
    EXPECT_NEAR(dot(forward, target), length(target), 1e-12);
  }
}

TEST_F(SceneExports, PlyHasThePromisedLayout) {
  const auto [header, body] = ply_of(square_at({2, 3, 4}));
  EXPECT_EQ(header,
            "ply\nformat binary_little_endian 1.0\ncomment up 0 1 0\ncomment white 200\ncomment "
            "sky 0 0 0\n"
            "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
            "property float radiosity_r\nproperty float radiosity_g\nproperty float radiosity_b\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\n"
            "element face 2\nproperty list uchar int vertex_indices\n");
  ASSERT_EQ(body.size(), 4U * 27 + 2 * 13);
  EXPECT_THAT((value_at<std::array<float, 6>>(body.data(), 27)), ElementsAre(3, 3, 4, 100, 40, 0));
  EXPECT_THAT((value_at<std::array<std::uint8_t, 3>>(body.data(), 24)), ElementsAre(188, 124, 0));
  EXPECT_EQ(body.substr(4 * 27 + 13), Bytes("\3\0\0\0\0\2\0\0\0\3\0\0\0", 13));
}

TEST_F(SceneExports, PlyUsesDoublesWhereFloatsWouldDamageTheMesh) {
  const auto [header, body] = ply_of(square_at(survey_origin));
  EXPECT_THAT(header, HasSubstr("property double x\n"));
  EXPECT_EQ(value_at<Vector>(body.data(), 0), survey_origin);

  LitMesh site = square_at({});
  add_quad(site, "distant screw", {1e5, 0, 0}, {0.01, 0, 0}, {0, 0.01, 0}, {});
  EXPECT_THAT(ply_of(site).first, HasSubstr("property double x\n"));
}

TEST_F(SceneExports, GlbHasAnUnlitNodeForEachObject) {
  LitMesh mesh = square_at({});
  mesh.objects.push_back({"no faces", 0});
  add_quad(mesh, "\"lamp\"\n\xFF", {0, 0, 5}, {2, 0, 0}, {0, 3, 0}, {900, 100, -1});
  const tinygltf::Model model = glb_of(mesh);

  const tinygltf::Node& root = model.nodes.at(model.scenes.at(0).nodes.at(0));
  ASSERT_THAT(root.children, ElementsAre(0, 1, 2));
  EXPECT_TRUE(root.translation.empty());
  EXPECT_EQ(model.nodes[1].mesh, -1);
  EXPECT_EQ(model.nodes[2].name, R"("lamp"\x0a\xff)");
  EXPECT_EQ(model.extras.Get("white").GetNumberAsDouble(), 200);

  const tinygltf::Primitive& lamp = model.meshes.at(model.nodes[2].mesh).primitives.at(0);
  EXPECT_TRUE(model.materials.at(lamp.material).extensions.contains("KHR_materials_unlit"));
  const tinygltf::Accessor& positions = model.accessors.at(lamp.attributes.at("POSITION"));
  EXPECT_EQ(positions.count, 4U);
  EXPECT_THAT(positions.minValues, ElementsAre(0, 0, 5));
  EXPECT_THAT(positions.maxValues, ElementsAre(2, 3, 5));
  EXPECT_EQ(element_of<Rgb>(model, lamp.attributes.at("COLOR_0"), 3), (Rgb{1, 0.5, 0}));
  EXPECT_THAT(element_of<LitMesh::Face>(model, lamp.indices, 1), ElementsAre(0, 2, 3));
}

TEST_F(SceneExports, GlbTurnsAFloorToFaceUpWithoutMirroringIt) {
  for (const Vector axis : {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}}) {
    for (const Vector up : {axis, -axis}) {
      LitMesh mesh;
      mesh.up = up;
      add_quad(mesh, "floor", up * 7, tangent_of(up), cross(up, tangent_of(up)), {});
      const tinygltf::Model model = glb_of(mesh);
      const int positions = model.meshes.at(0).primitives.at(0).attributes.at("POSITION");
      const auto [a, b, c] = element_of<std::array<Vector32, 3>>(model, positions, 0);
      EXPECT_EQ(a, (Vector32{0, 7, 0}));
      EXPECT_EQ(cross(b - a, c - a), (Vector32{0, 1, 0}));
    }
  }
}

TEST_F(SceneExports, GlbKeepsSurveyCoordinatesInTheRoot) {
  LitMesh mesh = square_at(survey_origin);
  mesh.up = {0, 0, 1};
  const tinygltf::Model model = glb_of(mesh);
  const std::vector<double>& shift = model.nodes.back().translation;
  const int positions = model.meshes.at(0).primitives.at(0).attributes.at("POSITION");
  const Vector corner = Vector{shift.at(0), shift.at(1), shift.at(2)} +
                        element_of<Vector32>(model, positions, 0).as<double>();
  EXPECT_LT(length(corner - Vector{survey_origin.x, survey_origin.z, -survey_origin.y}), 1e-6);
}

TEST_F(SceneExports, PreviewShowsFrontsThroughBacksAnywhereInSpace) {
  for (const Vector origin : {Vector{}, survey_origin}) {
    LitMesh mesh = square_at(origin);
    add_quad(mesh, "coincident back", origin, {0, 1, 0}, {1, 0, 0}, {0, 0, 100});
    add_quad(mesh, "nearer back", origin + Vector{0, 0, 0.1}, {0, 1, 0}, {1, 0, 0}, {0, 0, 100});
    // The square fills the five rows above the centre, and 10.5 to 15.5 across.
    const auto picture = preview_of(mesh, {origin + Vector{0, 0, 1}, origin, {0, 1, 0}, 90});
    EXPECT_THAT(pixel_at(picture, 11, 4), ElementsAre(188, 124, 0));
    EXPECT_THAT(pixel_at(picture, 14, 0), ElementsAre(188, 124, 0));
    EXPECT_THAT(pixel_at(picture, 10, 2)[0], AllOf(Gt(120), Lt(150)));
    EXPECT_EQ(pixel_at(picture, 11, 5), pixel_at(picture, 0, 9));
    EXPECT_EQ(pixel_at(picture, 16, 4), pixel_at(picture, 0, 9));
  }
}

TEST_F(SceneExports, PreviewInterpolatesLightLinearly) {
  LitMesh mesh = square_at({});
  mesh.radiosity = {{0, 0, 0}, {100, 0, 0}, {100, 100, 0}, {0, 100, 0}};
  const auto picture = preview_of(mesh, {{0, 0, 1}, {}, {0, 1, 0}, 90});
  // The point (0.8, 0.1), so 0.4 and 0.05 of white.
  EXPECT_THAT(pixel_at(picture, 14, 4), ElementsAre(170, 63, 0));
}

TEST_F(SceneExports, OverviewFacesALoneSurfaceFromItsFront) {
  for (const Vector normal :
       {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, -1, 0}, Vector{0, 0, -1}}) {
    LitMesh mesh;
    add_quad(mesh, "sheet", survey_origin, tangent_of(normal), cross(normal, tangent_of(normal)),
             {0.5, 0.5, 0.5});
    const Camera camera = overview(mesh);
    EXPECT_THAT(pixel_at(preview_of(mesh, camera), 10, 5), ElementsAre(188, 188, 188));
  }
}

TEST_F(SceneExports, OverviewEntersAClosedRoom) {
  LitMesh mesh;
  for (const Vector normal : {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}}) {
    const Vector across{normal.z, normal.x, normal.y};
    add_quad(mesh, "near wall", {}, across, cross(normal, across), {1, 1, 1});
    add_quad(mesh, "far wall", normal, cross(normal, across), across, {1, 1, 1});
  }
  const Vector eye = overview(mesh).position;
  EXPECT_THAT((std::array{eye.x, eye.y, eye.z}), testing::Each(AllOf(Gt(0), Lt(1))));
}

TEST_F(SceneExports, AnEmptyMeshGivesValidFiles) {
  const LitMesh mesh;
  EXPECT_THAT(ply_of(mesh).first, HasSubstr("element face 0\n"));
  EXPECT_TRUE(glb_of(mesh).meshes.empty());
  EXPECT_EQ(preview_of(mesh, overview(mesh)).width, 21);
}

}  // namespace
}  // namespace tessarun::test

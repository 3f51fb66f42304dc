#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <numbers>

#include "common/scene/files/scene_file.hpp"
#include "support/scene_checks.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using nlohmann::json;
using scene::Rgb;
using scene::Scene;
using scene::Vector;
using testing::ElementsAre;

enum ComponentType { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// Starts as one triangle of area 3 that faces +z. Accessor 0 also holds the fourth corner of its
/// rectangle.
class GltfFile : public testing::Test {
 protected:
  GltfFile() { add<float>({0, 0, 0, 2, 0, 0, 0, 3, 0, 2, 3, 0}, float32, 3); }

  /// Sets the value at a JSON pointer.
  void set(const std::string& pointer, const json& value) {
    document_[json::json_pointer(pointer)] = value;
  }
  void set_text(const std::string& pointer, std::string_view value) {
    set(pointer, json::parse(value));
  }
  void set_primitive(const std::string& key, const json& value) {
    set("/meshes/0/primitives/0/" + key, value);
  }

  std::size_t add_view(std::string_view bytes) {
    document_["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
    buffer_ += bytes;
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    set("/buffers/0/byteLength", buffer_.size());
    return document_["bufferViews"].size() - 1;
  }

  template <class Number>
  std::size_t add(const std::vector<Number>& numbers, int type, std::size_t width) {
    const std::size_t view = add_view(bytes_of(numbers));
    document_["accessors"].push_back(
        {{"bufferView", view},
         {"componentType", type},
         {"count", numbers.size() / width},
         {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}});
    return document_["accessors"].size() - 1;
  }

  [[nodiscard]] std::string glb() const {
    std::string text = document_.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t value) {
      return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
    };
    return "glTF" + word(2) + word(28 + text.size() + buffer_.size()) + word(text.size()) + "JSON" +
           text + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
  }

  [[nodiscard]] Scene read_glb(std::string_view bytes,
                               scene::Purpose purpose = scene::Purpose::bake) const {
    return scene::read_scene(scratch_.file("s.glb", bytes), {.purpose = purpose});
  }
  [[nodiscard]] Scene read() const { return read_glb(glb()); }

  [[nodiscard]] Scene read_as_text(const std::string& buffer_uri) {
    set("/buffers/0/uri", buffer_uri);
    static_cast<void>(scratch_.file("the data.bin", buffer_));
    return scene::read_scene(scratch_.file("s.GLTF", "\xEF\xBB\xBF" + document_.dump()));
  }

  void expect_refused(const std::string& pointer, std::string_view value,
                      const std::string& words) {
    const json before = document_;
    set_text(pointer, value);
    EXPECT_THAT([&] { return read(); }, is_refused_with(words)) << pointer;
    document_ = before;
  }

 private:
  Scratch scratch_;
  std::string buffer_;
  json document_ = json::parse(R"({
      "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
};

TEST_F(GltfFile, ReadsBothContainers) {
  EXPECT_THAT(area_vector(read()), is_near(Vector{0, 0, 3}));
  EXPECT_THAT(area_vector(read_as_text("the%20data.bin")), is_near(Vector{0, 0, 3}));
  EXPECT_THAT([&] { return read_as_text("lost.bin"); }, is_refused_with("lost.bin; put it beside"));
}

TEST_F(GltfFile, ListsStripsAndFansKeepTheirWinding) {
  set_primitive("mode", 5);
  EXPECT_THAT(area_vector(read()), is_near(Vector{0, 0, 6}));
  for (const auto& [mode, indices] : {std::pair{4, add<std::uint8_t>({0, 1, 2, 2, 1, 3}, uint8, 1)},
                                      {5, add<std::uint16_t>({0, 1, 2, 3}, uint16, 1)},
                                      {6, add<std::uint32_t>({0, 1, 3, 2}, uint32, 1)}}) {
    set_primitive("mode", mode);
    set_primitive("indices", indices);
    EXPECT_THAT(area_vector(read()), is_near(Vector{0, 0, 6})) << mode;
  }
}

TEST_F(GltfFile, ReadsQuantizedStridedAndSparsePositions) {
  set_text("/extensionsRequired", R"(["KHR_mesh_quantization"])");
  set_primitive("attributes/POSITION",
                add<std::int8_t>({0, 0, 0, 9, 127, 0, 0, 9, 0, -128, 0, 9}, int8, 4));
  set("/accessors/1/type", "VEC3");
  set("/accessors/1/normalized", true);
  set("/bufferViews/1/byteStride", 4);
  EXPECT_THAT(area_vector(read()), is_near(Vector{0, 0, -0.5}));

  set("/accessors/1/sparse",
      {{"count", 1},
       {"indices", {{"bufferView", add_view("\2")}, {"componentType", int{uint8}}}},
       {"values", {{"bufferView", add_view(bytes_of<std::int8_t>({0, 127, 0}))}}}});
  EXPECT_THAT(area_vector(read()), is_near(Vector{0, 0, 0.5}));
}

TEST_F(GltfFile, TransformsComposeInDoubleAndMirrorsKeepTheFront) {
  set_text("/nodes", R"([
      {"children": [1], "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 6000000.001,0,0,1]},
      {"mesh": 0, "translation": [0,0,5], "scale": [-2,1,1],
       "rotation": [0.7071067811865476, 0, 0, 0.7071067811865476]}])");
  const Scene scene = read();
  EXPECT_THAT(area_vector(scene), is_near(Vector{0, -6, 0}));
  EXPECT_EQ(scene.triangles.at(0).corners[0], (Vector{6000000.001, 0, 5}));
}

TEST_F(GltfFile, EachNodeOfTheDefaultSceneIsAnObjectWithADistinctName) {
  set_text("/nodes", R"([{"mesh": 0, "name": "other scene"}, {"mesh": 0, "name": "chair.2"},
                         {"mesh": 0, "name": "chair"}, {"mesh": 0, "name": "chair"}, {"mesh": 0}])");
  set_text("/scenes/1", R"({"nodes": [1, 2, 3, 4]})");
  set("/scene", 1);
  EXPECT_THAT(read().objects, ElementsAre("chair.2", "chair", "chair.3", "node 4"));
}

TEST_F(GltfFile, PlacesGpuInstancesUpToTheLimit) {
  set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE",
      add<float>({1, 1, 1, 2, 2, 2}, float32, 3));
  EXPECT_THAT(area_vector(read()), is_near(Vector{0, 0, 15}));
  expect_refused("/accessors/1", R"({"componentType": 5126, "type": "VEC3", "count": 30000000})",
                 "over 20 million triangles");
}

TEST_F(GltfFile, SharedNodesRepeatButNotExponentially) {
  const auto double_up = [&](int node) {
    set(fmt::format("/nodes/{}/children", node), {node - 1, node - 1});
    set("/scenes/0/nodes/0", node);
  };
  double_up(1);
  EXPECT_EQ(read().objects.size(), 2U);
  for (int node = 2; node < 60; ++node) double_up(node);
  EXPECT_THAT([&] { return read(); }, is_refused_with("repeat over a million times"));
}

TEST_F(GltfFile, ColoursAreProductsOfFactorsAndMeans) {
  set("/images/0/bufferView", add_view(two_pixel_image));
  set("/textures/0/source", 0);
  set_primitive("material", 0);
  set_primitive("attributes/COLOR_0", add<float>({0, 1, 1, 0.5, 1, 1, 1, 1, 1}, float32, 3));
  set_text("/materials/0", R"({
      "pbrMetallicRoughness": {"baseColorFactor": [0.5,1,1,0.1], "baseColorTexture": {"index": 0}},
      "emissiveFactor": [1,1,0], "emissiveTexture": {"index": 0}, "doubleSided": true,
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 10}}})");
  const Scene scene = read();
  EXPECT_THAT(material_of(scene).reflectance, is_near(two_pixel_mean * Rgb{0.25F, 1, 1}));
  EXPECT_THAT(material_of(scene).emission,
              is_near(two_pixel_mean * Rgb{10, 10, 0} * std::numbers::pi_v<float>));
  EXPECT_EQ(material_of(scene).emits_from_back, 1U);

  set_text("/materials/0/extensions/KHR_materials_pbrSpecularGlossiness",
           R"({"diffuseFactor": [1, 0.25, 7, 1]})");
  EXPECT_THAT(material_of(read()).reflectance, is_near(Rgb{0.5F, 0.25F, 1}));
}

TEST_F(GltfFile, AlphaIsCoverageAndTransmissionIsGlass) {
  set_primitive("material", 0);
  set_text("/materials/0/pbrMetallicRoughness/baseColorFactor", "[1, 0.5, 0, 0.25]");
  for (const auto& [mode, cutoff, coverage] : {std::tuple{"OPAQUE", 0.5, 1.0F},
                                               {"BLEND", 0.5, 0.25F},
                                               {"MASK", 0.5, 0.0F},
                                               {"MASK", 0.25, 1.0F}}) {
    set("/materials/0/alphaMode", mode);
    set("/materials/0/alphaCutoff", cutoff);
    EXPECT_FLOAT_EQ(material_of(read()).coverage, coverage) << mode;
  }
  set("/materials/0/extensions/KHR_materials_transmission/transmissionFactor", 0.8);
  const scene::Material glass = material_of(read());
  EXPECT_NEAR(glass.coverage, 0.2, 1e-6);
  EXPECT_NEAR(glass.glazing, 0.8, 1e-6);
  EXPECT_THAT(glass.transmittance, is_near(Rgb{1, 0.5F, 0}));
}

// The image has a red pixel, and a blue one to its right.
TEST_F(GltfFile, ASolidAbsorbsOverItsThicknessInTheWorld) {
  set_primitive("material", 0);
  set_text("/nodes/0/scale", "[2, 2, 2]");
  set_text("/materials/0/extensions", R"({"KHR_materials_transmission": {"transmissionFactor": 1},
      "KHR_materials_volume": {"thicknessFactor": 0.1, "attenuationDistance": 0.1,
                               "attenuationColor": [1, 0.5, 0.1]}})");
  EXPECT_THAT(material_of(read()).transmittance, is_near(Rgb{1, 0.25F, 0.01F}));
  EXPECT_EQ(material_of(read()).bounds_solid, 1U);
  set("/materials/0/extensions/KHR_materials_volume/thicknessFactor", 0);
  EXPECT_THAT(material_of(read()).transmittance, is_near(Rgb{1, 1, 1}));
}

TEST_F(GltfFile, ATranslucentSheetPassesItsShare) {
  set_primitive("material", 0);
  set_text("/materials/0/extensions/KHR_materials_diffuse_transmission",
           R"({"diffuseTransmissionFactor": 0.25, "diffuseTransmissionColorFactor": [1, 0.5, 0]})");
  const scene::Material material = material_of(read());
  EXPECT_FLOAT_EQ(material.coverage, 0.75F);
  EXPECT_THAT(material.transmittance * material.glazing, is_near(Rgb{0.25F, 0.125F, 0}));
}

TEST_F(GltfFile, OnlyAFilmTakesTheMapsThatImitateLight) {
  set("/images/0/bufferView", add_view("P6 1 1 255 abc"));
  set_text("/textures/0", R"({"source": 0})");
  set_primitive("material", 0);
  set_text("/materials/0", R"({"normalTexture": {"index": 0, "scale": 2},
                               "occlusionTexture": {"index": 0, "texCoord": 1, "strength": 0.5}})");
  EXPECT_FALSE(read().surfaces.at(0).is_textured());
  const scene::Surface surface = read_glb(glb(), scene::Purpose::film).surfaces.at(0);
  EXPECT_TRUE(surface.normal_map.file && !surface.normal_map.uses_second_set);
  EXPECT_TRUE(surface.occlusion_map.file && surface.occlusion_map.uses_second_set);
  EXPECT_EQ(surface.normal_scale, 2);
  EXPECT_EQ(surface.occlusion_strength, 0.5F);
}

TEST_F(GltfFile, TexturesFollowTheirSetTransformAndWrap) {
  constexpr Rgb red{1, 0, 0};
  constexpr Rgb blue{0, 0, 1};
  set("/images/0/bufferView", add_view(std::string("P6 2 1 255 \xff\0\0\0\0\xff", 17)));
  set_text("/textures/0", R"({"source": 0, "sampler": 0})");
  set_text("/samplers/0", "{}");
  set_primitive("material", 0);
  set_primitive("attributes/TEXCOORD_0", add<float>({0.2F, 0, 0.3F, 0, 0.2F, 0}, float32, 2));
  set_primitive("attributes/TEXCOORD_1",
                add<float>({1.2F, 0.25F, 1.3F, 0.25F, 1.2F, 0.25F}, float32, 2));
  const auto colour_with = [&](std::string_view reference) {
    set_text("/materials/0/pbrMetallicRoughness/baseColorTexture", reference);
    return material_of(read()).reflectance;
  };
  EXPECT_THAT(colour_with(R"({"index": 0})"), is_near(red));
  EXPECT_THAT(
      colour_with(R"({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}})"),
      is_near(blue));
  // Turned a quarter anticlockwise, u becomes v, which the scale then makes 0.75.
  EXPECT_THAT(colour_with(R"({"index": 0, "extensions": {"KHR_texture_transform":
                              {"texCoord": 1, "rotation": 1.5707963, "scale": [1, 3]}}})"),
              is_near(blue));
  for (const auto& [wrap, colour] : {std::pair{10497, red}, {33071, blue}, {33648, blue}}) {
    set("/samplers/0/wrapS", wrap);
    EXPECT_THAT(colour_with(R"({"index": 0, "texCoord": 1})"), is_near(colour)) << wrap;
  }
}

TEST_F(GltfFile, AHiddenNodeHidesItsChildren) {
  set_text("/nodes", R"([{"mesh": 0, "name": "shown", "children": [1]},
      {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 0}])");
  EXPECT_THAT(read().objects, ElementsAre("shown"));
}

TEST_F(GltfFile, MorphWeightsAndThenTheSkinPlaceTheVertices) {
  set_primitive("targets/0/POSITION", add<float>({0, 0, 2, 0, 0, 2, 0, 0, 2}, float32, 3));
  set_text("/meshes/0/weights", "[0.5]");
  EXPECT_THAT(read().triangles.at(0).corners[0], is_near(Vector{0, 0, 1}));

  set_text("/nodes", R"([{"mesh": 0, "skin": 0, "weights": [1], "translation": [9, 9, 9]},
                         {"scale": [3, 3, 3]}, {"translation": [4, 0, 0]}])");
  set_text("/scenes/0/nodes", "[0, 1, 2]");
  set_text("/skins/0/joints", "[1, 2]");
  set_primitive("attributes/JOINTS_0",
                add<std::uint8_t>({0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, uint8, 4));
  set_primitive("attributes/WEIGHTS_0",
                add<float>({0.5, 0.5, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, float32, 4));
  // Halfway between (0, 0, 6) and (4, 0, 2).
  EXPECT_THAT(read().triangles.at(0).corners[0], is_near(Vector{2, 0, 4}));
  expect_refused("/skins/0/joints", "[1]", "joint 1 is used");
}

TEST_F(GltfFile, PunctualLightsShineDownTheirNodesZ) {
  set_text("/extensions/KHR_lights_punctual/lights", R"([
      {"type": "point", "intensity": 100, "color": [1, 0.5, 0]},
      {"type": "spot", "spot": {"outerConeAngle": 1.0471975512}},
      {"type": "directional", "intensity": 50000}])");
  set_text("/nodes/0", R"({"mesh": 0, "children": [1, 2, 3], "translation": [1, 2, 3],
                           "scale": [2, 2, 2], "rotation": [-0.70710678, 0, 0, 0.70710678]})");
  for (const int light : {0, 1, 2}) {
    set(fmt::format("/nodes/{}/extensions/KHR_lights_punctual/light", light + 1), light);
  }
  const Scene scene = read();
  EXPECT_THAT(scene.lamps.at(0).position, is_near(Vector{1, 2, 3}));
  EXPECT_THAT(scene.lamps.at(0).intensity, is_near(Rgb{100, 50, 0}));
  EXPECT_THAT(scene.lamps.at(1).axis, is_near(Vector{0, -1, 0}));
  EXPECT_FLOAT_EQ(scene.lamps.at(1).outer_cosine, 0.5F);
  EXPECT_THAT(scene.suns.at(0).direction, is_near(Vector{0, 1, 0}));
  EXPECT_THAT(scene.suns.at(0).irradiance, is_near(Rgb{50000, 50000, 50000}));
}

TEST_F(GltfFile, RefusesBrokenReferencesAndWhatItCannotRead) {
  expect_refused("/extensionsRequired", R"(["EXT_unheard_of"])",
                 "needs the extension EXT_unheard_of");
  expect_refused("/asset/version", R"("1.0")", "export it as glTF 2.0");
  expect_refused("/scene", "3", "scene 3 is used, but does not exist");
  expect_refused("/nodes/0/children", "[0]", "its own ancestor");
  expect_refused("/nodes/0/children", "[7]", "node 7 is used");
  expect_refused("/nodes/0/mesh", "-2", "mesh -2 is used");
  expect_refused("/nodes/0/matrix", "[1, 0]", "a matrix has 2 numbers");
  expect_refused("/nodes/0/scale", "[1e300, 1e300, 1]", "areas overflow");
  expect_refused("/meshes/0/primitives/0/material", "0", "material 0 is used");
  expect_refused("/meshes/0/primitives/0/mode", "1", "there are no faces");
  expect_refused("/accessors/0/count", "5", "accessor 0 runs past the end");
  expect_refused("/accessors/0/byteOffset", "18446744073709551615", "accessor 0 runs past the end");
  expect_refused("/accessors/0/type", R"("VEC2")", "accessor 0 needs 3 numbers");
  expect_refused("/bufferViews/0/byteOffset", "4", "buffer view 0 runs past the end");
  expect_refused("/buffers/0/byteLength", "0", "not valid glTF");
  expect_refused("/extras", std::string(300, '[') + std::string(300, ']'), "nested too deeply");
  expect_refused("/meshes/0/primitives/0/indices",
                 std::to_string(add<std::uint8_t>({0, 1, 4}, uint8, 1)), "index 4 is used");
  expect_refused("/meshes/0/primitives/0/attributes/POSITION",
                 std::to_string(add(std::vector<float>(9, NAN), float32, 3)), "holds NaN");
}

TEST_F(GltfFile, RefusesAFileCutAnywhere) {
  const std::string whole = glb();
  for (std::size_t size = 0; size < whole.size(); size += 3) {
    EXPECT_THAT([&] { return read_glb(whole.substr(0, size)); }, is_refused_with("s.glb: "));
  }
}

}  // namespace
}  // namespace tessarun::test

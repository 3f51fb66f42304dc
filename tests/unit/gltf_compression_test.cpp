#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "common/scene/binary.hpp"
#include "common/scene/files/gltf/accessor.hpp"
#include "support/scratch.hpp"

#ifdef TESSARUN_HAS_MESHOPT
#include <meshoptimizer.h>
#endif
#ifdef TESSARUN_HAS_DRACO
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#endif

namespace tessarun::test {
namespace {

using nlohmann::json;
using scene::binary_of;
using scene::Rules;
using scene::gltf::Accessor;
using scene::gltf::Document;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;
using Numbers = std::vector<double>;

enum ComponentType { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

Numbers numbers_of(const Document& document, int index) {
  const Accessor accessor(document, index, 1);
  Numbers numbers;
  for (std::size_t element = 0; element < accessor.size(); ++element) {
    for (int component = 0; component < accessor.width(); ++component) {
      numbers.push_back(accessor.number(element, component));
    }
  }
  return numbers;
}

const scene::gltf::spec::Primitive& primitive_of(const Document& document) {
  return document.model().meshes.at(0).primitives.at(0);
}

class GltfDocument : public testing::Test {
 protected:
  json& at(const std::string& pointer) { return root_[json::json_pointer(pointer)]; }

  /// Returns the members that locate `bytes` in buffer 0.
  json store(std::string_view bytes) {
    json place{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
    buffer_ += bytes;
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    at("/buffers/0/byteLength") = buffer_.size();
    return place;
  }

  int add(const std::string& list, const json& entry) {
    root_[list].push_back(entry);
    return static_cast<int>(root_[list].size()) - 1;
  }

  int add_accessor(int component_type, const std::string& type, std::size_t count) {
    return add("accessors", {{"componentType", component_type}, {"type", type}, {"count", count}});
  }

  void put(std::string_view name, std::string_view bytes) const {
    static_cast<void>(scratch_.file(name, bytes));
  }

  [[nodiscard]] Document load(Rules rules = Rules::current) const {
    std::string text = root_.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t value) {
      Bytes bytes;
      scene::append_binary(bytes, static_cast<std::uint32_t>(value));
      return bytes;
    };
    const Bytes glb = "glTF" + word(2) + word(28 + text.size() + buffer_.size()) +
                      word(text.size()) + "JSON" + text + word(buffer_.size()) +
                      std::string("BIN\0", 4) + buffer_;
    return Document(scratch_.file("s.glb", glb), rules);
  }

  [[nodiscard]] Document load_as_text() const {
    json root = root_;
    root["buffers"][0]["uri"] = "s+t.bin";
    put("s+t.bin", buffer_);
    return Document(scratch_.file("s.gltf", root.dump()));
  }

  void expect_refused(const std::string& pointer, const json& value, const std::string& words) {
    const json before = root_;
    at(pointer) = value;
    EXPECT_THAT([&] { return load(); }, is_refused_with(words)) << pointer << " = " << value;
    root_ = before;
  }

  /// Adds a view in a buffer without data, and returns an accessor of all of it.
  int add_meshopt(std::string_view stream, const std::string& mode, const std::string& filter,
                  int component_type, int width, std::size_t count,
                  const std::string& name = "EXT_meshopt_compression") {
    const std::size_t stride = width * scene::gltf::spec::size_of(component_type);
    json compressed = store(stream);
    compressed.update(
        {{"mode", mode}, {"filter", filter}, {"byteStride", stride}, {"count", count}});
    at("/extensionsRequired/0") = name;
    at("/buffers/1/byteLength") = 1 << 20;
    const int accessor =
        add_accessor(component_type, width == 1 ? "SCALAR" : "VEC" + std::to_string(width), count);
    root_["accessors"][accessor]["bufferView"] =
        add("bufferViews",
            {{"buffer", 1}, {"byteLength", count * stride}, {"extensions", {{name, compressed}}}});
    return accessor;
  }

  /// Makes `stream` the mesh of the one primitive.
  void set_draco(std::string_view stream) {
    at("/extensionsRequired/0") = "KHR_draco_mesh_compression";
    at("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/bufferView") =
        add("bufferViews", store(stream));
  }

  /// Names a Draco attribute, and returns its accessor's JSON. The count is that before encoding.
  json& add_draco_attribute(const std::string& name, int id, int component_type,
                            const std::string& type) {
    at("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/" + name) = id;
    at("/meshes/0/primitives/0/attributes/" + name) = add_accessor(component_type, type, 6);
    return root_["accessors"].back();
  }

 private:
  Scratch scratch_;
  Bytes buffer_;
  json root_{{"asset", {{"version", "2.0"}}}};
};

TEST_F(GltfDocument, SparseIndicesNeedNoBufferView) {
  add("bufferViews", store("\1\2"));
  add("bufferViews", store("\7\5"));
  at("/meshes/0/primitives/0") = {{"attributes", json::object()},
                                  {"indices", add_accessor(uint8, "SCALAR", 3)}};
  at("/accessors/0/sparse") = json::parse(R"({"count": 2, "values": {"bufferView": 1},
      "indices": {"bufferView": 0, "componentType": 5121}})");
  EXPECT_THAT(numbers_of(load(), 0), ElementsAre(0, 7, 5));
  EXPECT_THAT(numbers_of(load_as_text(), 0), ElementsAre(0, 7, 5));
}

TEST_F(GltfDocument, IntegersMayBeWrittenAsRealsExceptUnderTheFirstRules) {
  add("bufferViews", store("\1\2\3\4"));
  add_accessor(uint8, "SCALAR", 2);
  at("/accessors/0").update({{"bufferView", 0}, {"byteOffset", 2.0}});
  at("/meshes/0/primitives/0") = {{"attributes", json::object()}, {"indices", 0.0}};
  at("/extras") = {{"index", 3.0}, {"large", 1e10}, {"part", 0.5}};
  const Document first = load(Rules::first);
  EXPECT_THAT(numbers_of(first, 0), ElementsAre(1, 2));
  EXPECT_EQ(primitive_of(first).indices, -1);

  at("/accessors/0/count") = 2.0;
  const Document document = load();
  EXPECT_THAT(numbers_of(document, 0), ElementsAre(3, 4));
  EXPECT_EQ(primitive_of(document).indices, 0);
  const json& object = document.model().extras;
  EXPECT_EQ(scene::gltf::index_in(object.at("index")), 3);
  EXPECT_EQ(object.at("large"), 1e10);
  EXPECT_EQ(object.at("part"), 0.5);
  expect_refused("/accessors/0/count", 1.5, "the count of an accessor is no whole number");
}

TEST_F(GltfDocument, AValueThatWouldGiveWayToItsDefaultIsRefusedByName) {
  store("data");
  at("/nodes/0/name") = "chair";
  at("/materials/0/name") = "leaf";
  const json with_nan{1, nullptr, 1};
  expect_refused("/nodes/0/translation", with_nan, "the translation of 'chair' holds something");
  expect_refused("/materials/0/extensions/KHR_materials_volume/attenuationColor", {1, "1", 1},
                 "the attenuationColor of 'leaf' holds something");
  expect_refused("/materials/0/alphaMode", "blend", "the alphaMode of 'leaf' is not OPAQUE");

  at("/nodes/0/extras/scale") = with_nan;
  at("/nodes/0/extensions/VENDOR_pose/scale") = with_nan;
  EXPECT_EQ(load().model().nodes[0].name, "chair");
  at("/nodes/0/scale") = with_nan;
  EXPECT_TRUE(load(Rules::first).model().nodes[0].scale.empty());
}

TEST_F(GltfDocument, APlusInAUriIsASpaceOnlyWhereNoFileHasThePlus) {
  store("data");
  at("/images/0/uri") = "oak+ash%20%2B.png";
  put("oak ash +.png", "space");
  EXPECT_EQ(load().image_bytes(0), "space");
  put("oak+ash +.png", "plus");
  EXPECT_EQ(load().image_bytes(0), "plus");
  EXPECT_EQ(load(Rules::first).image_bytes(0), "space");

  at("/images/0/uri") = "data:image/png;base64,++++";
  EXPECT_EQ(load().image_bytes(0), "\xFB\xEF\xBE");
}

TEST_F(GltfDocument, NodeVisibilityMayBeRequired) {
  store("data");
  at("/extensionsRequired/0") = "KHR_node_visibility";
  EXPECT_NO_THROW(static_cast<void>(load()));
}

TEST_F(GltfDocument, PlainDataIsPreferredWhereCompressionIsOptional) {
  add_meshopt("not read", "ATTRIBUTES", "NONE", uint8, 4, 1);
  at("/buffers/1") = {{"byteLength", 4}, {"uri", "fallback.bin"}};
  put("fallback.bin", "\1\2\3\4");
  set_draco("not read");
  at("/meshes/0/primitives/0/attributes/COLOR_0") = 0;
  at("/extensionsRequired") = json::array();
  EXPECT_THAT(numbers_of(load(), 0), ElementsAre(1, 2, 3, 4));
}

#ifdef TESSARUN_HAS_MESHOPT

template <class Number>
Bytes meshopt_attributes(const std::vector<Number>& numbers, std::size_t width) {
  const std::size_t count = numbers.size() / width;
  const std::size_t stride = width * sizeof(Number);
  Bytes stream(meshopt_encodeVertexBufferBound(count, stride), '\0');
  stream.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(stream.data()),
                                           stream.size(), numbers.data(), count, stride));
  return stream;
}

TEST_F(GltfDocument, MeshoptGivesBackAttributesTrianglesAndIndices) {
  std::vector<float> positions(3000);
  for (std::size_t index = 0; index < positions.size(); ++index) {
    positions[index] = std::sin(static_cast<float>(index));
  }
  add_meshopt(meshopt_attributes(positions, 3), "ATTRIBUTES", "NONE", float32, 3, 1000);
  const std::vector<unsigned> indices{0, 1, 2, 2, 1, 3};
  std::array<unsigned char, 200> stream{};
  const auto start = [&](std::size_t size) { return Bytes(stream.begin(), stream.begin() + size); };
  meshopt_encodeIndexVersion(1);
  add_meshopt(start(meshopt_encodeIndexBuffer(stream.data(), stream.size(), indices.data(), 6)),
              "TRIANGLES", "NONE", uint16, 1, 6);
  add_meshopt(start(meshopt_encodeIndexSequence(stream.data(), stream.size(), indices.data(), 5)),
              "INDICES", "NONE", uint32, 1, 5);

  for (const Document& document : {load(), load_as_text()}) {
    EXPECT_EQ(numbers_of(document, 0), Numbers(positions.begin(), positions.end()));
    EXPECT_THAT(numbers_of(document, 1), ElementsAre(0, 1, 2, 2, 1, 3));
    EXPECT_THAT(numbers_of(document, 2), ElementsAre(0, 1, 2, 2, 1));
  }
  at("/buffers/1/uri") = "lost.bin";
  at("/buffers/1/extensions/EXT_meshopt_compression/fallback") = true;
  EXPECT_THAT(numbers_of(load(), 2), ElementsAre(0, 1, 2, 2, 1));
}

TEST_F(GltfDocument, MeshoptFiltersAreUndone) {
  const std::array<float, 4> unit{0.6F, 0, 0.8F, 0};
  std::vector<std::int16_t> shorts(4);
  meshopt_encodeFilterOct(shorts.data(), 1, 8, 14, unit.data());
  add_meshopt(meshopt_attributes(shorts, 4), "ATTRIBUTES", "OCTAHEDRAL", int16, 4, 1);
  meshopt_encodeFilterQuat(shorts.data(), 1, 8, 14, unit.data());
  add_meshopt(meshopt_attributes(shorts, 4), "ATTRIBUTES", "QUATERNION", int16, 4, 1);
  std::vector<std::uint32_t> words(4);
#if MESHOPTIMIZER_VERSION < 190
  meshopt_encodeFilterExp(words.data(), 1, 16, 16, unit.data());
#else
  meshopt_encodeFilterExp(words.data(), 1, 16, 16, unit.data(), meshopt_EncodeExpSharedVector);
#endif
  add_meshopt(meshopt_attributes(words, 4), "ATTRIBUTES", "EXPONENTIAL", float32, 4, 1);
  at("/accessors/0/normalized") = at("/accessors/1/normalized") = true;
  // Y = 8, Co = -3 and Cg = 2 at four bits are (3, 10, 9) fifteenths; alpha 0b1101 is 0b1011.
  add_meshopt(meshopt_attributes<std::int8_t>({8, -3, 2, 13}, 4), "ATTRIBUTES", "COLOR", uint8, 4,
              1, "KHR_meshopt_compression");

  const Document document = load();
  for (const int accessor : {0, 1, 2}) {
    EXPECT_THAT(numbers_of(document, accessor), Pointwise(DoubleNear(1e-3), unit)) << accessor;
  }
  EXPECT_THAT(numbers_of(document, 3), ElementsAre(3 * 17, 10 * 17, 9 * 17, 11 * 17));
}

// Assembled from the specification, since Debian 12's encoder does not write version 1.
TEST_F(GltfDocument, MeshoptVersionOneHasThreeKindsOfDifference) {
  const std::vector<std::vector<unsigned char>> parts{
      {0xa1},
      {0b10'10'01'00, 0b10'10'10'11, 0b10'10'10'01},  // How each byte's plane is packed.
      {0b01, 0b10, 0, 6},                             // One bit each: 0, then an escape to +3.
      {0b01, 0b10'01'00'00, 0, 0, 0},                 // Two bits each: +1, -1.
      {2, 3},                                         // Literal: +1, -2, in a lane of 16 bits.
      {0b10, 0x1f, 0, 0, 0, 0, 0, 0, 0, 0x20},        // Four bits each: 1, then an escape to 0x20.
      std::vector<unsigned char>(9),
      {10, 20, 0, 0, 0xff, 0, 0, 0, 1, 0, 0, 0},  // The element before the first.
      {0, 1, 0x42}};                              // Bytes; 16 bits; XOR, rotated by 4.
  Bytes stream;
  for (const auto& part : parts) stream += binary_of(part);
  add_meshopt(stream, "ATTRIBUTES", "NONE", uint32, 3, 2, "KHR_meshopt_compression");
  EXPECT_THAT(numbers_of(load(), 0),
              ElementsAre(10 + 21 * 256, 256, 0x10000001, 13 + 20 * 256, 254, 0x10000003));

  for (std::size_t size = 1; size < stream.size(); ++size) {
    expect_refused("/bufferViews/0/extensions/KHR_meshopt_compression/byteLength", size, "damaged");
  }
}

TEST_F(GltfDocument, MeshoptIsCheckedBeforeItIsDecoded) {
  add_meshopt(meshopt_attributes<float>({1, 2, 3}, 3), "ATTRIBUTES", "NONE", float32, 3, 1);
  const std::string object = "/bufferViews/0/extensions/EXT_meshopt_compression/";
  expect_refused(object + "count", 2'000'000'000, "too much for a file of its size");
  expect_refused(object + "count", 1000, "is damaged");
  expect_refused(object + "count", 0, "do not go together");
  expect_refused(object + "byteStride", 260, "do not go together");
  expect_refused(object + "byteStride", 8, "does not fill the view");
  expect_refused(object + "mode", "TRIANGLES", "do not go together");
  expect_refused(object + "filter", "QUATERNION", "do not go together");
  expect_refused(object + "byteOffset", -4, "runs past the end");
  expect_refused(object + "byteLength", 0, "is empty");
  expect_refused(object + "buffer", 1, "runs past the end");
  expect_refused(object + "buffer", 2, "buffer 2 is used");
}

#else

TEST_F(GltfDocument, MeshoptIsRefusedByABuildWithoutIt) {
  add_meshopt("data", "ATTRIBUTES", "NONE", float32, 3, 1);
  EXPECT_THAT([&] { return load(); }, is_refused_with("install libmeshoptimizer-dev"));
}

#endif

#ifdef TESSARUN_HAS_DRACO

/// Two triangles. At (x, y, 0), attribute 1 is the bytes (51 x, 51 y), and 2 the floats (x, y) / 5.
Bytes draco_rectangle(int method) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  builder.AddAttribute(draco::GeometryAttribute::GENERIC, 2, draco::DT_UINT8);
  builder.AddAttribute(draco::GeometryAttribute::TEX_COORD, 2, draco::DT_FLOAT32);
  const auto set = [&]<class Number>(int attribute, Number x, Number y) {
    const Number corners[4][3]{{0, 0, 0}, {x, 0, 0}, {0, y, 0}, {x, y, 0}};
    builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(0), corners[0], corners[1],
                                      corners[2]);
    builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(1), corners[2], corners[1],
                                      corners[3]);
  };
  set(0, 2.0F, 3.0F);
  set(1, std::uint8_t{102}, std::uint8_t{153});
  set(2, 0.4F, 0.6F);
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  draco::EncoderBuffer stream;
  EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &stream).ok());
  return {stream.data(), stream.size()};
}

TEST_F(GltfDocument, DracoFillsAccessorsInTheirOwnTypes) {
  add_draco_attribute("POSITION", 0, float32, "VEC3");
  add_draco_attribute("JOINTS_0", 1, uint16, "VEC2");
  add_draco_attribute("WEIGHTS_0", 1, uint8, "VEC2")["normalized"] = true;
  add_draco_attribute("TEXCOORD_0", 2, float32, "VEC2");
  add_draco_attribute("TEXCOORD_1", 2, uint16, "VEC2")["normalized"] = true;
  at("/meshes/0/primitives/0/indices") = add_accessor(uint16, "SCALAR", 6);
  for (const int method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    set_draco(draco_rectangle(method));
    const Document document = load();
    const scene::gltf::spec::Primitive& primitive = primitive_of(document);
    const Accessor positions(document, primitive.attributes.at("POSITION"), 3);
    const Accessor indices(document, primitive.indices, 1);
    ASSERT_EQ(indices.size(), 6U);
    const auto corner = [&](std::size_t at) {
      return positions.vector(static_cast<std::size_t>(indices.number(at)));
    };
    for (const std::size_t at : {0, 3}) {
      EXPECT_EQ(cross(corner(at + 1) - corner(at), corner(at + 2) - corner(at)),
                (scene::Vector{0, 0, 6}));
    }
    for (const auto& [name, scale] : {std::pair{"JOINTS_0", 51.0},
                                      {"WEIGHTS_0", 0.2},
                                      {"TEXCOORD_0", 0.2},
                                      {"TEXCOORD_1", 0.2}}) {
      Numbers expected;
      for (std::size_t at = 0; at < 8; ++at) {
        expected.push_back(scale * positions.number(at / 2, static_cast<int>(at % 2)));
      }
      EXPECT_THAT(numbers_of(document, primitive.attributes.at(name)),
                  Pointwise(DoubleNear(1e-6), expected))
          << name;
    }
  }
}

TEST_F(GltfDocument, DracoIsRefusedWhereItDoesNotFitItsAccessorsOrIsCut) {
  const Bytes stream = draco_rectangle(draco::MESH_EDGEBREAKER_ENCODING);
  set_draco(stream);
  add_draco_attribute("POSITION", 0, float32, "VEC3");
  const std::string object = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/";
  expect_refused(object + "attributes/POSITION", 9, "lacks attribute 9");
  expect_refused(object + "attributes/POSITION", 2, "has under 3 numbers");
  expect_refused(object + "bufferView", 9, "buffer view 9 is used");
  for (std::size_t size = 0; size < stream.size(); ++size) {
    expect_refused("/bufferViews/0/byteLength", size, "is damaged");
  }
}

TEST_F(GltfDocument, DracoCannotAskForABillionFaces) {
  add_draco_attribute("POSITION", 0, float32, "VEC3");
  constexpr std::size_t face_count_offset = 13;
  set_draco(draco_rectangle(draco::MESH_EDGEBREAKER_ENCODING)
                .replace(face_count_offset, 1, "\x80\x80\x80\x80\x04"));
  EXPECT_THAT([&] { return load(); }, is_refused_with("too much for a file of its size"));
}

#else

TEST_F(GltfDocument, DracoIsRefusedByABuildWithoutIt) {
  set_draco("data");
  add_draco_attribute("POSITION", 0, float32, "VEC3");
  EXPECT_THAT([&] { return load(); }, is_refused_with("install libdraco-dev"));
}

#endif

}  // namespace
}  // namespace tessarun::test

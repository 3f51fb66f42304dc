#pragma once

// The parts of a glTF file that are read, under the specification's names. An index is -1 where it
// is absent, and is not checked here.

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "common/io/bytes.hpp"

namespace tessarun::scene::gltf {

using Value = nlohmann::json;

/// Null for what is absent, also if `object` is none.
[[nodiscard]] const Value& member(const Value& object, std::string_view name);
[[nodiscard]] double number_or(const Value& value, double fallback);
/// -1 unless `value` is an integer.
[[nodiscard]] int index_in(const Value& value);
/// 0 unless it is an integer. A negative one becomes too large for any buffer.
[[nodiscard]] std::size_t size_in(const Value& value);
[[nodiscard]] std::string text_or(const Value& value, std::string_view fallback = "");
/// Empty unless it is an array of numbers.
[[nodiscard]] std::vector<double> numbers_in(const Value& value);

namespace spec {

// OpenGL's numbers.
inline constexpr int int8 = 5120;
inline constexpr int uint8 = 5121;
inline constexpr int int16 = 5122;
inline constexpr int uint16 = 5123;
inline constexpr int uint32 = 5125;
inline constexpr int float32 = 5126;
inline constexpr int triangles = 4;
inline constexpr int triangle_strip = 5;
inline constexpr int triangle_fan = 6;
inline constexpr int nearest = 9728;
inline constexpr int clamp_to_edge = 33071;
inline constexpr int mirrored_repeat = 33648;

/// In bytes, or 0 for a component type that glTF does not allow.
[[nodiscard]] std::size_t size_of(int component_type);

/// A buffer or an image. Document fetches the `data` that the `uri` names.
struct Resource {
  std::string name;
  std::string uri;
  std::size_t byte_length = 0;  ///< Of a buffer.
  int buffer_view = -1;         ///< Of an image.
  Value extensions;
  Bytes data;
};

struct BufferView {
  int buffer = -1;
  std::size_t byte_offset = 0;
  std::size_t byte_length = 0;
  std::size_t byte_stride = 0;
  Value extensions;
};

struct Accessor {
  struct Part {
    int buffer_view = -1;
    std::size_t byte_offset = 0;
    int component_type = 0;
  };
  struct Sparse {
    std::size_t count = 0;
    Part indices;
    Part values;
  };

  Part dense;
  std::size_t count = 0;
  int width = 0;  ///< The numbers in an element of its type.
  bool normalized = false;
  std::optional<Sparse> sparse;
};

using Attributes = std::map<std::string, int>;

struct Primitive {
  Attributes attributes;
  int indices = -1;
  int material = -1;
  int mode = triangles;
  std::vector<Attributes> targets;
  Value extensions;
};

struct Mesh {
  std::string name;
  std::vector<Primitive> primitives;
  std::vector<double> weights;
};

struct Node {
  std::string name;
  int mesh = -1;
  int camera = -1;
  int skin = -1;
  std::vector<int> children;
  std::vector<double> matrix;
  std::vector<double> translation;
  std::vector<double> rotation;
  std::vector<double> scale;
  std::vector<double> weights;
  Value extensions;
};

struct Skin {
  int inverse_bind_matrices = -1;
  std::vector<int> joints;
};

struct Animation {
  struct Channel {
    int sampler = -1;
    int node = -1;
    std::string path;
  };
  struct Sampler {
    int input = -1;
    int output = -1;
    std::string interpolation;
  };

  std::string name;
  std::vector<Channel> channels;
  std::vector<Sampler> samplers;
};

struct Model {
  /// Takes a property of the wrong type for one that is absent. Throws std::invalid_argument if one
  /// is lacking that the data cannot be found without.
  explicit Model(const Value& root);
  Model() = default;

  std::string generator;
  std::vector<std::string> extensions_required;
  int scene = -1;
  std::vector<std::vector<int>> scenes;  ///< The root nodes of each.
  std::vector<Node> nodes;
  std::vector<Mesh> meshes;
  std::vector<Skin> skins;
  std::vector<Animation> animations;
  std::vector<Accessor> accessors;
  std::vector<BufferView> buffer_views;
  std::vector<Resource> buffers;
  std::vector<Resource> images;
  // These are read property by property where they are used.
  std::vector<Value> materials;
  std::vector<Value> textures;
  std::vector<Value> samplers;
  std::vector<Value> cameras;
  std::vector<Value> lights;
  Value extras;
};

}  // namespace spec

/// Of an object that is still JSON.
[[nodiscard]] inline const Value& extension(const Value& object, std::string_view name) {
  return member(member(object, "extensions"), name);
}

}  // namespace tessarun::scene::gltf

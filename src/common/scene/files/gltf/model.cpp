#include "common/scene/files/gltf/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

namespace tessarun::scene::gltf {

const Value& member(const Value& object, std::string_view name) {
  static const Value absent;
  const auto entry = object.find(name);
  return entry == object.end() ? absent : *entry;
}

double number_or(const Value& value, double fallback) {
  return value.is_number() ? value.get<double>() : fallback;
}

int index_in(const Value& value) {
  return value.is_number_integer()
             ? static_cast<int>(std::clamp<double>(value.get<double>(), INT_MIN, INT_MAX))
             : -1;
}

std::size_t size_in(const Value& value) {
  return value.is_number_integer() ? value.get<std::size_t>() : 0;
}

std::string text_or(const Value& value, std::string_view fallback) {
  return value.is_string() ? value.get<std::string>() : std::string(fallback);
}

std::vector<double> numbers_in(const Value& value) {
  if (!value.is_array() || !std::all_of(value.begin(), value.end(), std::mem_fn(&Value::is_number)))
    return {};
  return value.get<std::vector<double>>();
}

namespace spec {
namespace {

template <class Read>
auto list_in(const Value& object, std::string_view name, Read read) {
  std::vector<std::decay_t<decltype(read(object))>> items;
  const Value& list = member(object, name);
  if (!list.is_array()) return items;
  items.reserve(list.size());
  for (const Value& item : list) items.push_back(read(item));
  return items;
}

std::size_t required_size(const Value& object, std::string_view name, std::string_view noun) {
  if (!member(object, name).is_number_unsigned())
    throw std::invalid_argument(fmt::format("the {} of {} is no whole number", name, noun));
  return size_in(member(object, name));
}

Resource resource_of(const Value& object) {
  return {.name = text_or(member(object, "name")),
          .uri = text_or(member(object, "uri")),
          .byte_length = size_in(member(object, "byteLength")),
          .buffer_view = index_in(member(object, "bufferView")),
          .extensions = member(object, "extensions")};
}

BufferView view_of(const Value& object) {
  return {.buffer = index_in(member(object, "buffer")),
          .byte_offset = size_in(member(object, "byteOffset")),
          .byte_length = required_size(object, "byteLength", "a buffer view"),
          .byte_stride = size_in(member(object, "byteStride")),
          .extensions = member(object, "extensions")};
}

Accessor::Part part_of(const Value& object) {
  return {.buffer_view = index_in(member(object, "bufferView")),
          .byte_offset = size_in(member(object, "byteOffset")),
          .component_type = index_in(member(object, "componentType"))};
}

Accessor accessor_of(const Value& object) {
  static const std::map<std::string, int> widths{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}};
  const auto width = widths.find(text_or(member(object, "type")));
  if (width == widths.end()) throw std::invalid_argument("an accessor has no known type");
  Accessor accessor{.dense = part_of(object),
                    .count = required_size(object, "count", "an accessor"),
                    .width = width->second,
                    .normalized = member(object, "normalized") == true};
  if (const Value& sparse = member(object, "sparse"); sparse.is_object()) {
    accessor.sparse = {required_size(sparse, "count", "a sparse accessor"),
                       part_of(member(sparse, "indices")), part_of(member(sparse, "values"))};
  }
  return accessor;
}

Attributes attributes_of(const Value& object) {
  Attributes attributes;
  if (!object.is_object()) return attributes;
  for (const auto& [name, index] : object.items()) attributes[name] = index_in(index);
  return attributes;
}

Primitive primitive_of(const Value& object) {
  const Value& mode = member(object, "mode");
  return {.attributes = attributes_of(member(object, "attributes")),
          .indices = index_in(member(object, "indices")),
          .material = index_in(member(object, "material")),
          .mode = mode.is_number_integer() ? index_in(mode) : triangles,
          .targets = list_in(object, "targets", attributes_of),
          .extensions = member(object, "extensions")};
}

Mesh mesh_of(const Value& object) {
  return {text_or(member(object, "name")), list_in(object, "primitives", primitive_of),
          numbers_in(member(object, "weights"))};
}

Node node_of(const Value& object) {
  Node node{.name = text_or(member(object, "name")),
            .mesh = index_in(member(object, "mesh")),
            .camera = index_in(member(object, "camera")),
            .skin = index_in(member(object, "skin")),
            .children = list_in(object, "children", index_in),
            .matrix = numbers_in(member(object, "matrix")),
            .weights = numbers_in(member(object, "weights")),
            .extensions = member(object, "extensions")};
  if (!node.matrix.empty()) return node;
  node.translation = numbers_in(member(object, "translation"));
  node.rotation = numbers_in(member(object, "rotation"));
  node.scale = numbers_in(member(object, "scale"));
  return node;
}

Skin skin_of(const Value& object) {
  return {index_in(member(object, "inverseBindMatrices")), list_in(object, "joints", index_in)};
}

Animation animation_of(const Value& object) {
  const auto channel_of = [](const Value& channel) -> Animation::Channel {
    const Value& target = member(channel, "target");
    return {index_in(member(channel, "sampler")), index_in(member(target, "node")),
            text_or(member(target, "path"))};
  };
  const auto sampler_of = [](const Value& sampler) -> Animation::Sampler {
    return {index_in(member(sampler, "input")), index_in(member(sampler, "output")),
            text_or(member(sampler, "interpolation"), "LINEAR")};
  };
  return {text_or(member(object, "name")), list_in(object, "channels", channel_of),
          list_in(object, "samplers", sampler_of)};
}

}  // namespace

std::size_t size_of(int component_type) {
  if (component_type == int8 || component_type == uint8) return 1;
  if (component_type == int16 || component_type == uint16) return 2;
  return component_type == uint32 || component_type == float32 ? 4 : 0;
}

Model::Model(const Value& root)
    : generator(text_or(member(member(root, "asset"), "generator"))),
      extensions_required(
          list_in(root, "extensionsRequired", [](const Value& name) { return text_or(name); })),
      scene(index_in(member(root, "scene"))),
      scenes(list_in(root, "scenes",
                     [](const Value& one) { return list_in(one, "nodes", index_in); })),
      nodes(list_in(root, "nodes", node_of)),
      meshes(list_in(root, "meshes", mesh_of)),
      skins(list_in(root, "skins", skin_of)),
      animations(list_in(root, "animations", animation_of)),
      accessors(list_in(root, "accessors", accessor_of)),
      buffer_views(list_in(root, "bufferViews", view_of)),
      buffers(list_in(root, "buffers", resource_of)),
      images(list_in(root, "images", resource_of)),
      materials(list_in(root, "materials", std::identity{})),
      textures(list_in(root, "textures", std::identity{})),
      samplers(list_in(root, "samplers", std::identity{})),
      cameras(list_in(root, "cameras", std::identity{})),
      lights(list_in(extension(root, "KHR_lights_punctual"), "lights", std::identity{})),
      extras(member(root, "extras")) {}

}  // namespace spec
}  // namespace tessarun::scene::gltf

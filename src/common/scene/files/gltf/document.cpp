#include "common/scene/files/gltf/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "common/io/files.hpp"
#include "common/scene/binary.hpp"
#include "common/scene/files/gltf/compression.hpp"
#include "common/scene/files/gltf/normal_json.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::scene::gltf {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t largest_file_bytes = std::numeric_limits<std::uint32_t>::max();
constexpr std::size_t glb_header_size = 20;
constexpr std::size_t glb_chunk_header_size = 8;

/// What a scene cannot show of a material or a texture is left out with a note.
bool is_supported(std::string_view name, Rules rules) {
  if (name == draco_extension || std::ranges::count(meshopt_extensions, name) > 0) {
    return rules != Rules::first;
  }
  constexpr std::array<std::string_view, 9> supported{
      "EXT_mesh_gpu_instancing", "EXT_texture_avif",      "EXT_texture_webp",
      "KHR_lights_punctual",     "KHR_mesh_quantization", "KHR_node_visibility",
      "KHR_texture_basisu",      "KHR_texture_transform", "MSFT_texture_dds"};
  return std::ranges::count(supported, name) > 0 ||
         (name.starts_with("KHR_materials_") && name != "KHR_materials_common");
}

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  return value_at<std::uint32_t>(&bytes[offset]);
}

std::string_view json_of_glb(std::string_view bytes, const fs::path& path) {
  if (bytes.size() < glb_header_size || word_at(bytes, 8) > bytes.size()) {
    throw InputError(path, "the file is cut short; copy or export it again");
  }
  if (word_at(bytes, 4) != 2) {
    throw InputError(
        path, fmt::format("this is GLB version {}; export it as glTF 2.0", word_at(bytes, 4)));
  }
  return bytes.substr(glb_header_size, word_at(bytes, 12));
}

/// Where the new JSON fits in the old chunk, the binary chunk is not moved. A file whose lengths
/// disagree stays so, for tinygltf to refuse.
void replace_json_of_glb(Bytes& bytes, std::string json) {
  const std::size_t old_size = word_at(bytes, 12);
  json.resize(std::max(old_size, (json.size() + 3) / 4 * 4), ' ');
  const auto grow_word_at = [&](std::size_t offset) {
    const auto word = static_cast<std::uint32_t>(word_at(bytes, offset) + json.size() - old_size);
    std::memcpy(&bytes[offset], &word, sizeof word);
  };
  grow_word_at(8);
  grow_word_at(12);
  bytes.replace(glb_header_size, old_size, json);
}

/// tinygltf recurses into `extras` without a limit.
bool is_nested_too_deeply(std::string_view json) {
  constexpr int deepest = 200;
  std::int64_t depth = 0;
  bool in_string = false;
  for (std::size_t index = 0; index < json.size() && depth <= deepest; ++index) {
    const char letter = json[index];
    if (letter == '\\') ++index;
    if (letter == '"') in_string = !in_string;
    if (in_string) continue;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
  }
  return depth > deepest;
}

/// Most images are never needed. The bytes of one in a buffer view are not checked yet.
bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                  std::string* /*warning*/, int /*width*/, int /*height*/,
                  const unsigned char* bytes, int size, void* /*context*/) {
  if (image->bufferView == -1 && size > 0) image->image.assign(bytes, bytes + size);
  return true;
}

/// Keeps tinygltf from falling back on the working folder, and from reading folders and devices.
bool is_file_by_absolute_path(const std::string& name, void* /*context*/) {
  std::error_code ignored;
  return fs::path(name).is_absolute() && fs::is_regular_file(name, ignored);
}

bool read_side_file(std::vector<unsigned char>* content, std::string* /*error*/,
                    const std::string& name, void* side_files) {
  const Bytes bytes = read_file(name, largest_file_bytes);
  content->assign(bytes.begin(), bytes.end());
  static_cast<std::vector<fs::path>*>(side_files)->emplace_back(name);
  return !bytes.empty();
}

std::string one_line(std::string text) {
  constexpr std::size_t longest = 200;
  std::ranges::replace(text, '\n', ' ');
  text.erase(text.find_last_not_of(". ") + 1);
  return printable(text.size() > longest ? text.substr(0, longest) + "..." : text);
}

std::string_view as_text(const std::vector<unsigned char>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

const tinygltf::Value& null_value() {
  static const tinygltf::Value value;
  return value;
}

}  // namespace

Document::Document(fs::path path, Rules rules) : path_(std::move(path)) {
  Bytes bytes = read_file(path_, largest_file_bytes);
  if (bytes.empty()) throw InputError(path_, "the file is empty; export the model again");
  const bool is_glb = bytes.starts_with("glTF");
  const std::string_view json =
      is_glb ? json_of_glb(bytes, path_) : start_of_text(bytes, path_.string());
  if (is_nested_too_deeply(json)) refuse("its JSON is nested too deeply");
  if (rules == Rules::first) {
    load(std::move(bytes), is_glb, rules);
    return;
  }

  auto normal = normal_json(json, is_glb, fs::absolute(path_).parent_path());
  if (normal && is_glb) {
    replace_json_of_glb(bytes, std::move(normal->text));
  } else if (normal) {
    Bytes(std::move(normal->text)).swap(bytes);  // An assignment would keep the old text's memory.
  }
  load(std::move(bytes), is_glb, rules);
  if (normal) normal->remove_stand_ins(model_);
  decompress(*this, model_);
}

void Document::load(Bytes bytes, bool is_glb, Rules rules) {
  if (bytes.size() > largest_file_bytes) refuse("it is over 4 GiB");
  const auto size = static_cast<unsigned>(bytes.size());
  bytes.append(glb_chunk_header_size,
               '\0');  // tinygltf lets a chunk overrun the file by this much.

  tinygltf::TinyGLTF loader;
  loader.SetImageLoader(keep_encoded, nullptr);
  tinygltf::FsCallbacks files{};
  files.FileExists = is_file_by_absolute_path;
  files.ExpandFilePath = [](const std::string& name, void* /*context*/) { return name; };
  files.ReadWholeFile = read_side_file;
  files.user_data = &side_files_;
  loader.SetFsCallbacks(files);

  const std::string folder = fs::absolute(path_).parent_path();
  std::string error;
  std::string warning;
  bool is_loaded = false;
  try {
    is_loaded =
        is_glb ? loader.LoadBinaryFromMemory(&model_, &error, &warning,
                                             reinterpret_cast<const unsigned char*>(bytes.data()),
                                             size, folder)
               : loader.LoadASCIIFromString(&model_, &error, &warning, bytes.data(), size, folder);
  } catch (const std::logic_error&) {
    error = "a buffer or an image is empty";
  }
  require_supported(rules);  // First, since such files may also fail to load, and say less.
  if (error.find("File not found") != std::string::npos) {
    throw InputError(path_, one_line(error) + "; put it beside this file, or export as GLB");
  }
  // tinygltf reports a bad base colour, but goes on with white.
  if (!is_loaded || error.find("baseColorFactor") != std::string::npos) refuse(one_line(error));
}

void Document::require_supported(Rules rules) const {
  if (!model_.asset.version.starts_with('2')) {
    if (model_.asset.version.empty()) return;
    throw InputError(path_, fmt::format("this is glTF version {}; export it as glTF 2.0",
                                        quoted_word(model_.asset.version)));
  }
  for (const std::string& name : model_.extensionsRequired) {
    if (is_supported(name, rules)) continue;
    throw InputError(path_, fmt::format("it needs the extension {}, which is not supported; export "
                                        "the model without it",
                                        one_line(name)));
  }
}

void Document::refuse(const std::string& cause) const {
  throw InputError(path_, "not valid glTF: " + cause + "; export the model again");
}

std::vector<double> Document::numbers_or(const std::vector<double>& numbers,
                                         std::vector<double> fallback,
                                         std::string_view property) const {
  if (numbers.empty()) return fallback;
  if (numbers.size() != fallback.size()) {
    refuse(fmt::format("a {} has {}, and needs {}", property, counted(numbers.size(), "number"),
                       fallback.size()));
  }
  return numbers;
}

std::string_view Document::view_bytes(int buffer_view) const {
  const auto& view = item(model_.bufferViews, buffer_view, "buffer view");
  const std::string_view buffer = as_text(item(model_.buffers, view.buffer, "buffer").data);
  if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
    refuse(fmt::format("buffer view {} runs past the end of its buffer", buffer_view));
  }
  return buffer.substr(view.byteOffset, view.byteLength);
}

std::string_view Document::image_bytes(int image) const {
  const auto& source = item(model_.images, image, "image");
  return source.bufferView == -1 ? as_text(source.image) : view_bytes(source.bufferView);
}

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions,
                                 const std::string& name) {
  const auto entry = extensions.find(name);
  return entry == extensions.end() ? null_value() : entry->second;
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& name) {
  return object.Has(name) ? object.Get(name) : null_value();
}

double number_or(const tinygltf::Value& value, double fallback) {
  return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

int index_in(const tinygltf::Value& value) { return value.IsInt() ? value.GetNumberAsInt() : -1; }

void Document::unfold_animated_nodes() {
  for (const tinygltf::Animation& animation : model_.animations) {
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
      if (channel.target_path != "scale" || channel.target_node < 0 ||
          channel.target_node >= std::ssize(model_.nodes))
        continue;
      std::ranges::replace(model_.nodes[channel.target_node].scale, 0.0, 1.0);
    }
  }
}

}  // namespace tessarun::scene::gltf

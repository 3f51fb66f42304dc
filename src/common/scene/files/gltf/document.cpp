#include "common/scene/files/gltf/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <charconv>
#include <cmath>
#include <limits>

#include "common/io/files.hpp"
#include "common/scene/binary.hpp"
#include "common/scene/files/gltf/compression.hpp"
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

struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

Chunks chunks_of_glb(std::string_view bytes, const fs::path& path) {
  constexpr std::uint32_t binary_type = 0x004e4942;
  const auto require = [&](bool is_there) {
    if (!is_there) throw InputError(path, "the file is cut short; copy or export it again");
  };
  require(bytes.size() >= glb_header_size && word_at(bytes, 8) <= bytes.size());
  if (word_at(bytes, 4) != 2) {
    throw InputError(
        path, fmt::format("this is GLB version {}; export it as glTF 2.0", word_at(bytes, 4)));
  }
  require(word_at(bytes, 12) <= bytes.size() - glb_header_size);
  Chunks chunks{bytes.substr(glb_header_size, word_at(bytes, 12))};
  const std::string_view rest = bytes.substr(glb_header_size + chunks.json.size());
  if (rest.size() >= glb_chunk_header_size && word_at(rest, 4) == binary_type) {
    require(word_at(rest, 0) <= rest.size() - glb_chunk_header_size);
    chunks.binary = rest.substr(glb_chunk_header_size, word_at(rest, 0));
  }
  return chunks;
}

/// An integer "MAY be stored as decimals with a zero fractional part or by using exponent
/// notation". An integer serves as a real, so no schema is needed to tell them apart.
/// Returns false if `value` is too deep for what recurses into it, as a copy does.
bool normalise(Value& value, Rules rules, int depth = 0) {
  constexpr int deepest = 200;
  constexpr double largest = 1e15;
  if (value.is_structured()) {
    return depth < deepest && std::all_of(value.begin(), value.end(), [&](Value& child) {
             return normalise(child, rules, depth + 1);
           });
  }
  if (!value.is_number_float() || rules == Rules::first) return true;
  const auto number = value.get<double>();
  if (!std::signbit(number) && number <= largest && number == std::floor(number))
    value = static_cast<std::uint64_t>(number);
  return true;
}

std::string percent_decoded(std::string_view uri) {
  std::string name;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    auto letter = static_cast<unsigned char>(uri[at]);
    if (letter == '%' && at + 2 < uri.size() &&
        std::from_chars(&uri[at + 1], &uri[at + 2] + 1, letter, 16).ptr == &uri[at + 2] + 1)
      at += 2;
    name += static_cast<char>(letter);
  }
  return name;
}

/// Throws std::exception if it is not base64.
Bytes from_base64(std::string_view text) {
  namespace iterators = boost::archive::iterators;
  using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  text = text.substr(0, text.find('='));
  Bytes bytes(text.size() * 3 / 4, '\0');
  Decoder decoder(std::to_address(text.begin()));
  for (char& byte : bytes) {
    byte = static_cast<char>(*decoder);
    ++decoder;
  }
  return bytes;
}

std::string one_line(std::string text) {
  constexpr std::size_t longest = 200;
  std::ranges::replace(text, '\n', ' ');
  text.erase(text.find_last_not_of(". ") + 1);
  return printable(text.size() > longest ? text.substr(0, longest) + "..." : text);
}

/// The buffer that a meshopt view nominally lies in need not have data. Where the extension is
/// required, a file that holds the fallback is not needed either.
std::vector<bool> placeholder_buffers(const spec::Model& model) {
  std::vector<bool> is_placeholder(model.buffers.size());
  for (const std::string_view name : meshopt_extensions) {
    const bool is_required = std::ranges::count(model.extensions_required, name) > 0;
    for (const spec::BufferView& view : model.buffer_views) {
      if (view.extensions.contains(name) && std::cmp_less(view.buffer, model.buffers.size()) &&
          view.buffer >= 0 && model.buffers[view.buffer].uri.empty())
        is_placeholder[view.buffer] = true;
    }
    for (std::size_t at = 0; at < model.buffers.size(); ++at) {
      const spec::Resource& buffer = model.buffers[at];
      if (member(member(buffer.extensions, name), "fallback") == true &&
          (is_required || buffer.uri.empty()))
        is_placeholder[at] = true;
    }
  }
  return is_placeholder;
}

/// Throws std::invalid_argument for a value that would silently give way to its default, such as
/// the null that JavaScript writes for NaN. `owner` is the nearest name above it.
void check_values(const Value& value, std::string_view owner) {
  constexpr std::array<std::string_view, 7> vectors{"color", "matrix",      "offset", "rotation",
                                                    "scale", "translation", "weights"};
  if (!value.is_structured()) return;
  if (const Value& name = member(value, "name"); name.is_string())
    owner = name.get_ref<const std::string&>();
  for (auto entry = value.begin(); entry != value.end(); ++entry) {
    const std::string_view key = value.is_object() ? entry.key() : std::string_view();
    const bool is_foreign =
        key == "extras" || (key.find('_') != std::string_view::npos && !key.starts_with("KHR_"));
    if (is_foreign) continue;
    const auto refuse = [&](std::string_view cause) {
      throw std::invalid_argument(
          fmt::format("the {} of {} {}", one_line(entry.key()),
                      owner.empty() ? "an object without a name" : quoted_word(owner), cause));
    };
    const bool is_vector =
        std::ranges::count(vectors, key) > 0 || key.ends_with("Factor") || key.ends_with("Color");
    if (is_vector && entry->is_array() && numbers_in(*entry).size() != entry->size())
      refuse("holds something other than numbers");
    if (key == "alphaMode" && entry->is_string() && *entry != "OPAQUE" && *entry != "MASK" &&
        *entry != "BLEND")
      refuse("is not OPAQUE, MASK or BLEND");
    check_values(*entry, owner);
  }
}

}  // namespace

Document::Document(fs::path path, Rules rules) : path_(std::move(path)), rules_(rules) {
  {
    const Bytes bytes = read_file(path_, largest_file_bytes);
    if (bytes.empty()) throw InputError(path_, "the file is empty; export the model again");
    const Chunks chunks = bytes.starts_with("glTF") ? chunks_of_glb(bytes, path_)
                                                    : Chunks{start_of_text(bytes, path_.string())};
    parse(chunks.json);
    fetch_buffers(chunks.binary);
  }
  for (spec::Resource& image : model_.images) {
    if (image.buffer_view == -1) fetch(image);
  }
  if (rules != Rules::first) decompress(*this, model_);
}

void Document::parse(std::string_view json) {
  try {
    Value root = Value::parse(json);
    if (!normalise(root, rules_)) refuse("its JSON is nested too deeply");
    require_supported(root);  // First, since such files may also fail to load, and say less.
    if (rules_ != Rules::first) check_values(root, {});
    model_ = spec::Model(root);
  } catch (const Value::exception& error) {
    const std::string cause = error.what();
    refuse(one_line(cause.substr(cause.find(' ') + 1)));
  } catch (const std::invalid_argument& error) {
    refuse(error.what());
  }
}

void Document::require_supported(const Value& root) const {
  const Value& asset = member(root, "asset");
  if (!asset.is_object()) refuse("it has no asset");
  if (const std::string version = text_or(member(asset, "version"), "2");
      !version.starts_with('2')) {
    throw InputError(
        path_, fmt::format("this is glTF version {}; export it as glTF 2.0", quoted_word(version)));
  }
  for (const Value& name : member(root, "extensionsRequired")) {
    if (is_supported(text_or(name), rules_)) continue;
    throw InputError(path_, fmt::format("it needs the extension {}, which is not supported; export "
                                        "the model without it",
                                        one_line(text_or(name))));
  }
}

void Document::fetch_buffers(std::optional<std::string_view> binary_chunk) {
  const std::vector<bool> is_placeholder = placeholder_buffers(model_);
  for (std::size_t index = 0; index < model_.buffers.size(); ++index) {
    spec::Resource& buffer = model_.buffers[index];
    if (index == 0 && binary_chunk && buffer.uri.empty()) {
      buffer.data = binary_chunk->substr(0, buffer.byte_length);
    } else if (is_placeholder[index]) {
      continue;
    } else if (!fetch(buffer) && !buffer.uri.empty()) {
      throw InputError(path_,
                       fmt::format("there is no file {}; put it beside this file, or export as GLB",
                                   one_line(percent_decoded(buffer.uri))));
    }
    if (buffer.byte_length == 0 || buffer.data.size() < buffer.byte_length)
      refuse(fmt::format("buffer {} is empty, or shorter than its byteLength", index));
    buffer.data.resize(buffer.byte_length);
  }
}

bool Document::fetch(spec::Resource& resource) {
  if (resource.uri.starts_with("data:")) {
    const std::string uri = std::exchange(resource.uri, {});
    try {
      resource.data = from_base64(std::string_view(uri).substr(uri.find(',') + 1));
    } catch (const boost::archive::iterators::dataflow_exception&) {
      refuse("a data URI is not base64");
    }
    return true;
  }
  // In RFC 3986 a plus is a plus, but some exporters write a space so.
  const std::string spaced = boost::replace_all_copy(resource.uri, "+", " ");
  for (const std::string& uri : {rules_ == Rules::first ? spaced : resource.uri, spaced}) {
    const fs::path file = fs::absolute(path_).parent_path().string() + '/' + percent_decoded(uri);
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) continue;
    resource.data = read_file(file, largest_file_bytes);
    side_files_.push_back(file);
    return true;
  }
  return false;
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
  const auto& view = item(model_.buffer_views, buffer_view, "buffer view");
  const std::string_view buffer = item(model_.buffers, view.buffer, "buffer").data;
  if (view.byte_offset > buffer.size() || view.byte_length > buffer.size() - view.byte_offset) {
    refuse(fmt::format("buffer view {} runs past the end of its buffer", buffer_view));
  }
  return buffer.substr(view.byte_offset, view.byte_length);
}

std::string_view Document::image_bytes(int image) const {
  const auto& source = item(model_.images, image, "image");
  return source.buffer_view == -1 ? std::string_view(source.data) : view_bytes(source.buffer_view);
}

void Document::unfold_animated_nodes() {
  for (const spec::Animation& animation : model_.animations) {
    for (const spec::Animation::Channel& channel : animation.channels) {
      if (channel.path != "scale" || channel.node < 0 || channel.node >= std::ssize(model_.nodes))
        continue;
      std::ranges::replace(model_.nodes[channel.node].scale, 0.0, 1.0);
    }
  }
}

}  // namespace tessarun::scene::gltf

#include "common/scene/files/gltf/normal_json.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <span>

#include "common/scene/files/gltf/compression.hpp"

namespace tessarun::scene::gltf {
namespace {

/// Passes over whatever has the wrong type, and leaves it for tinygltf to report.
class JsonNormaliser {
 public:
  explicit JsonNormaliser(std::string_view text) : root_(Json::parse(text, nullptr, false)) {}

  [[nodiscard]] std::optional<NormalJson> run(bool is_glb, const std::filesystem::path& folder) && {
    if (!root_.is_object()) return std::nullopt;
    write_whole_numbers_as_integers(root_, false);
    give_indices_a_view();
    give_placeholder_buffers_data(is_glb);
    for (const char* list : {"buffers", "images"}) {
      for (Json& entry : elements(root_, list)) escape_pluses(find(entry, "uri"), folder);
    }
    if (!is_changed_) return std::nullopt;
    result_.text = root_.dump();
    return std::move(result_);
  }

 private:
  using Json = nlohmann::json;

  static Json* find(Json& object, std::string_view key) {
    const auto entry = object.find(key);
    return entry == object.end() ? nullptr : &*entry;
  }

  static Json* extension_of(Json& object, std::string_view name) {
    Json* extensions = find(object, "extensions");
    return extensions == nullptr ? nullptr : find(*extensions, name);
  }

  static std::span<Json> elements(Json& object, std::string_view key) {
    Json* list = find(object, key);
    if (list == nullptr || !list->is_array()) return {};
    return list->get_ref<Json::array_t&>();
  }

  /// Nothing unless `object` has an index under `key` that is less than `count`.
  static std::optional<std::size_t> index(Json& object, std::string_view key, std::size_t count) {
    const Json* value = find(object, key);
    if (value == nullptr || !value->is_number_integer() || value->get<std::size_t>() >= count) {
      return std::nullopt;
    }
    return value->get<std::size_t>();
  }

  static std::string percent_decoded(std::string_view uri) {
    std::string name;
    for (std::size_t at = 0; at < uri.size(); ++at) {
      auto letter = static_cast<unsigned char>(uri[at]);
      if (letter == '%' && at + 2 < uri.size()) {
        std::from_chars(&uri[at + 1], &uri[at + 2] + 1, letter, 16);
        at += 2;
      }
      name += static_cast<char>(letter);
    }
    return name;
  }

  /// An integer "MAY be stored as decimals with a zero fractional part or by using exponent
  /// notation". tinygltf takes an integer for a real, so no schema is needed to tell them apart.
  /// In an extension it narrows integers to int, so of the larger numbers only sizes are changed.
  void write_whole_numbers_as_integers(Json& value, bool is_size) {
    if (value.is_object()) {
      for (auto& [key, child] : value.get_ref<Json::object_t&>()) {
        write_whole_numbers_as_integers(child, key == "byteOffset" || key == "byteLength");
      }
    } else if (value.is_array()) {
      for (Json& child : value) write_whole_numbers_as_integers(child, false);
    } else if (value.is_number_float()) {
      const auto number = value.get<double>();
      const double largest = is_size ? std::numeric_limits<std::uint32_t>::max()
                                     : double{std::numeric_limits<int>::max()};
      if (std::signbit(number) || number > largest || number != std::floor(number)) return;
      value = static_cast<std::uint64_t>(number);
      is_changed_ = true;
    }
  }

  /// Indices that are sparse or compressed by Draco have none.
  void give_indices_a_view() {
    const std::span<Json> accessors = elements(root_, "accessors");
    for (Json& mesh : elements(root_, "meshes")) {
      for (Json& primitive : elements(mesh, "primitives")) {
        const auto at = index(primitive, "indices", accessors.size());
        if (!at || !accessors[*at].is_object() || accessors[*at].contains("bufferView")) continue;
        accessors[*at]["bufferView"] = 0;
        result_.accessors_without_view.push_back(*at);
        is_changed_ = true;
      }
    }
  }

  /// The buffer that a meshopt view nominally lies in need not have data. Where the extension is
  /// required, a file that holds the fallback is not needed either.
  void give_placeholder_buffers_data(bool is_glb) {
    const std::span<Json> buffers = elements(root_, "buffers");
    for (const std::string_view name : meshopt_extensions) {
      const bool is_required =
          std::ranges::count(elements(root_, "extensionsRequired"), Json(name)) > 0;
      std::vector<bool> has_compressed_view(buffers.size());
      for (Json& view : elements(root_, "bufferViews")) {
        const auto at = index(view, "buffer", buffers.size());
        if (at && extension_of(view, name) != nullptr) has_compressed_view[*at] = true;
      }
      for (std::size_t at = is_glb ? 1 : 0; at < buffers.size(); ++at) {
        Json& buffer = buffers[at];
        Json* tag = extension_of(buffer, name);
        const Json* flag = tag == nullptr ? nullptr : find(*tag, "fallback");
        const bool is_fallback = flag != nullptr && *flag == true;
        const bool is_placeholder = buffer.contains("uri") ? is_fallback && is_required
                                                           : is_fallback || has_compressed_view[at];
        if (!is_placeholder) continue;
        buffer = {{"byteLength", 3}, {"uri", "data:application/octet-stream;base64,AAAA"}};
        result_.buffers_without_data.push_back(at);
        is_changed_ = true;
      }
    }
  }

  /// tinygltf reads a plus as a space, as in a web form. In RFC 3986 it is a plus, but some
  /// exporters do write a space so.
  void escape_pluses(Json* value, const std::filesystem::path& folder) {
    if (value == nullptr || !value->is_string()) return;
    auto& uri = value->get_ref<std::string&>();
    if (uri.starts_with("data:") || uri.find('+') == std::string::npos) return;
    const auto exists = [&](std::string_view spelling) {
      std::error_code ignored;
      return std::filesystem::is_regular_file(folder.string() + '/' + percent_decoded(spelling),
                                              ignored);
    };
    if (!exists(uri) && exists(boost::replace_all_copy(uri, "+", " "))) return;
    uri = boost::replace_all_copy(uri, "+", "%2B");
    is_changed_ = true;
  }

  Json root_;
  NormalJson result_;
  bool is_changed_ = false;
};

}  // namespace

void NormalJson::remove_stand_ins(tinygltf::Model& model) const {
  for (const std::size_t at : accessors_without_view) model.accessors.at(at).bufferView = -1;
  for (const std::size_t at : buffers_without_data) model.buffers.at(at) = {};
  // Messages name an image by its URI.
  for (tinygltf::Image& image : model.images) boost::replace_all(image.uri, "%2B", "+");
}

std::optional<NormalJson> normal_json(std::string_view text, bool is_glb,
                                      const std::filesystem::path& folder) {
  return JsonNormaliser(text).run(is_glb, folder);
}

}  // namespace tessarun::scene::gltf

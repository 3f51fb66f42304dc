#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/scene/files/gltf/model.hpp"
#include "common/scene/rules.hpp"

namespace tessarun::scene::gltf {

/// A loaded glTF or GLB file. Its model's indices and lengths are unchecked, so follow references
/// through the functions here, which throw InputError on a bad one. What was compressed is found
/// in plain buffer views and accessors.
class Document {
 public:
  /// Throws InputError, also if the file requires an extension that is not supported.
  /// Under the first rules `1.0` is no integer, a plus in a URI is a space, and nothing is
  /// decompressed.
  explicit Document(std::filesystem::path path, Rules rules = Rules::current);

  /// Gives a scale of 1 to the nodes that rest at 0 and are scaled by an animation.
  void unfold_animated_nodes();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const spec::Model& model() const { return model_; }

  /// The buffers and images that were read from other files.
  [[nodiscard]] const std::vector<std::filesystem::path>& side_files() const { return side_files_; }

  /// For a file that breaks the format's rules. Adds the remedy to `cause`.
  [[noreturn]] void refuse(const std::string& cause) const;

  template <class Item>
  [[nodiscard]] const Item& item(const std::vector<Item>& items, int index,
                                 std::string_view noun) const {
    if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
      refuse(std::string(noun) + " " + std::to_string(index) + " is used, but does not exist");
    }
    return items[index];
  }

  /// `numbers`, which must be as many as `fallback` has, or `fallback` if there are none.
  [[nodiscard]] std::vector<double> numbers_or(const std::vector<double>& numbers,
                                               std::vector<double> fallback,
                                               std::string_view property) const;

  [[nodiscard]] std::string_view view_bytes(int buffer_view) const;

  /// Still encoded. Empty if the image's file is missing.
  [[nodiscard]] std::string_view image_bytes(int image) const;

 private:
  void parse(std::string_view json);
  void require_supported(const Value& root) const;
  void fetch_buffers(std::optional<std::string_view> binary_chunk);
  /// Returns false if its URI names no file.
  bool fetch(spec::Resource& resource);

  std::filesystem::path path_;
  Rules rules_;
  std::vector<std::filesystem::path> side_files_;
  spec::Model model_;
};

}  // namespace tessarun::scene::gltf

#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessarun::scene::gltf {

/// A file's JSON, rewritten where tinygltf would refuse or misread it. What tinygltf insists on and
/// the format does not is given a stand-in.
struct NormalJson {
  std::string text;
  std::vector<std::size_t> accessors_without_view;
  std::vector<std::size_t> buffers_without_data;

  /// Requires a model that was loaded from `text`.
  void remove_stand_ins(tinygltf::Model& model) const;
};

/// Nothing if `text` needs no change, or is not JSON. URIs are relative to `folder`.
/// Requires that the nesting is shallow enough to recurse into.
[[nodiscard]] std::optional<NormalJson> normal_json(std::string_view text, bool is_glb,
                                                    const std::filesystem::path& folder);

}  // namespace tessarun::scene::gltf

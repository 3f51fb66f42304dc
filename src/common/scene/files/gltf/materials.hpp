#pragma once

#include <map>
#include <optional>

#include "common/scene/files/gltf/document.hpp"
#include "common/scene/files/scene_builder.hpp"
#include "common/scene/files/texture.hpp"

namespace tessarun::scene::gltf {

/// Reduces glTF's materials to diffuse ones. Each joins the scene when it is first used.
class Materials {
 public:
  Materials(const Document& document, SceneBuilder& builder)
      : document_(document), builder_(builder) {}

  /// The index in the scene of the file's material `index`, or of mid grey for -1.
  [[nodiscard]] std::uint32_t use(int index, const std::optional<MeanColour>& vertex_colour);

 private:
  std::uint32_t add(int index, const std::optional<MeanColour>& vertex_colour);
  MeanColour base_colour(const tinygltf::Material& source);
  Rgb emission(const tinygltf::Material& source, const std::string& name);
  float transmittance(const tinygltf::Material& source, const MeanColour& base);

  /// White for -1. Nothing if the image is missing or cannot be decoded.
  std::optional<MeanColour> mean_of(int texture);

  const Document& document_;
  SceneBuilder& builder_;
  std::map<int, std::uint32_t> untinted_;
  std::map<int, std::optional<MeanColour>> images_;
};

}  // namespace tessarun::scene::gltf

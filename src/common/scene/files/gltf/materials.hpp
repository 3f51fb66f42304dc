#pragma once

#include <map>
#include <optional>

#include "common/scene/files/gltf/document.hpp"
#include "common/scene/files/scene_builder.hpp"

namespace tessarun::scene::gltf {

/// Reduces glTF's materials to diffuse ones. Each joins the scene when it is first used.
class Materials {
 public:
  struct Use {
    std::uint32_t surface = 0;
    /// The numbers of the TEXCOORD attributes that make a Place.
    std::array<int, 2> sets{};
  };

  Materials(const Document& document, SceneBuilder& builder)
      : document_(document), builder_(builder) {}

  /// The file's material `index`. For -1 it is mid grey, or white if the vertices have colours.
  [[nodiscard]] Use use(int index, const std::optional<Rgba>& vertex_colour);

 private:
  /// What all of glTF's references to a texture have, in the core and in extensions.
  struct Reference {
    int texture = -1;
    int set = 0;
    tinygltf::Value transform;
  };

  static Reference reference_in(const tinygltf::TextureInfo& info);
  static Reference reference_in(const tinygltf::Value& info);

  Use add(int index, const std::optional<Rgba>& vertex_colour);
  [[nodiscard]] Rgb emission(const tinygltf::Material& source, int index) const;
  Texture texture_of(const Reference& reference, int first_set);

  const Document& document_;
  SceneBuilder& builder_;
  std::map<int, Use> untinted_;
  std::map<int, std::shared_ptr<const ImageFile>> images_;
};

}  // namespace tessarun::scene::gltf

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
    /// The numbers of the TEXCOORD attributes that make a Place, or -1.
    std::array<int, 2> sets{-1, -1};
  };

  Materials(const Document& document, SceneBuilder& builder)
      : document_(document), builder_(builder) {}

  /// The file's material `index`. For -1 it is mid grey, or white if the vertices have colours.
  /// `scale` is its node's, which thickens a solid.
  [[nodiscard]] Use use(int index, const std::optional<Rgba>& vertex_colour, double scale = 1);

 private:
  /// What all of glTF's references to a texture have, in the core and in extensions.
  struct Reference {
    int texture = -1;
    int set = 0;
    Value transform;
  };

  static Reference reference_in(const Value& info);

  Use add(int index, const std::optional<Rgba>& vertex_colour, double scale);
  void add_volume(const Value& source, double scale, Surface& surface);
  void add_translucency(const Value& source, int index, Surface& surface);
  void add_shading(const Value& source, Use& use, Surface& surface);
  [[nodiscard]] Rgb colour_in(const Value& object, const std::string& name) const;
  [[nodiscard]] std::optional<Image> image_in(const Value& info);
  [[nodiscard]] Rgb emission(const Value& source, int index) const;
  /// Its set of coordinates joins the use's. It is left out if they are full.
  Texture texture_of(const Reference& reference, Use& use);

  const Document& document_;
  SceneBuilder& builder_;
  std::map<std::pair<int, double>, Use> untinted_;  ///< By material and scale.
  std::map<int, std::shared_ptr<const ImageFile>> images_;
};

}  // namespace tessarun::scene::gltf

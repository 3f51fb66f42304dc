#pragma once

#include <map>
#include <tuple>

#include "common/radiosity/model.hpp"
#include "common/scene/lit_mesh.hpp"

namespace tessarun::radiosity {

/// Splits what a face gives off into a paint and the light to multiply it by. The mesh then need
/// follow only the light, and textures stay as sharp as they came.
class Painter {
 public:
  /// How one facet is painted.
  struct Coat {
    std::uint32_t patch = 0;
    std::uint32_t paint = scene::LitMesh::no_paint;
    /// An unlit picture has one texture, so a face that mostly glows shows only its emission's.
    bool glows = false;
    Rgb gain{1, 1, 1};  ///< Makes up for the part that is not shown.
  };

  struct PaintedPoint {
    scene::Place place{};
    Rgb light;
  };

  /// Both must outlive it. It adds to the mesh's paints.
  Painter(const Model& model, scene::LitMesh& mesh) : model_(model), mesh_(mesh) {}

  [[nodiscard]] Coat coat_of(std::uint32_t patch, Rgb irradiance);
  /// `position` is in the scene's own coordinates.
  [[nodiscard]] PaintedPoint at(const Coat& coat, Vector position, Rgb irradiance) const;

  /// Adds both sides of the panes that have no opaque part, as one last object.
  void add_glass();

 private:
  /// A surface and which of its maps is shown, and alpha or transmittance in coarse steps.
  using Key = std::tuple<std::uint32_t, bool, bool, std::array<long, 3>>;

  [[nodiscard]] std::uint32_t index_of(const Key& key, const scene::Surface& paint);

  const Model& model_;
  scene::LitMesh& mesh_;
  std::map<Key, std::uint32_t> indices_;
};

}  // namespace tessarun::radiosity

#pragma once

#include "common/radiosity/denoise.hpp"
#include "common/radiosity/paints.hpp"

namespace tessarun::radiosity {

/// Gives a fan one vertex for each run of facets that look alike there. Reflectance and emission
/// are applied only now, so a change of material stays sharp.
class MeshBuilder {
 public:
  MeshBuilder(const Model& model, const Solution& solution,
              std::span<const NoisyLight> light_by_fan, std::size_t facets, scene::LitMesh& mesh);

  /// Facets come in the order of their patches. A lifted one is set off from the face it lies in.
  void add(const Facet& facet, std::span<const std::uint32_t, 3> fans, bool is_lifted);
  void finish();

 private:
  struct Vertex {
    std::uint32_t index = no_element;
    std::uint32_t look = no_element;
  };

  void take_coat(const Facet& facet);
  std::uint32_t vertex_at(PointId point, Vector lift, std::uint32_t fan);

  const Model& model_;
  const Solution& solution_;
  std::span<const NoisyLight> light_;
  scene::LitMesh& mesh_;
  Painter painter_;
  std::vector<Vertex> latest_;  ///< By fan.
  /// Numbers each object, material and paint that occur together.
  std::map<std::array<std::uint32_t, 3>, std::uint32_t> looks_;

  // Of the facet in hand.
  Painter::Coat coat_{.patch = no_element};
  std::array<std::uint32_t, 3> look_key_{no_element};
  std::uint32_t look_ = 0;
  scene::LitMesh::Style style_;
  bool is_mapped_ = false;
};

}  // namespace tessarun::radiosity

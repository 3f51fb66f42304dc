#pragma once

#include <map>

#include "common/render/sequence/render_scene.hpp"

namespace tessarun::render {

/// Fills a scene's geometry with facets, their normals and their finishes. It drops faces that are
/// too small for single precision.
class FacetBuilder {
 public:
  /// The scene has its unit space already, and must outlive this. `surfaces` are those that the
  /// mappings or the paints name.
  FacetBuilder(RenderScene& scene, std::vector<scene::Surface> surfaces)
      : scene_(scene), geometry_(scene.geometry), given_(std::move(surfaces)) {}

  void add(const scene::Triangle& face, const scene::Scene& from, std::uint32_t part);
  void add(const scene::LitMesh& mesh, std::size_t face);

  /// Decodes the textures in use. Throws InputError if one is damaged.
  void finish(Edges edges, double unit_metres);

 private:
  /// Null if it is dropped.
  Facet* add_facet(const std::array<Vector, 3>& corners);
  /// To the latest facet.
  Finish& add_finish(std::uint32_t surface);
  [[nodiscard]] std::uint32_t used(std::uint32_t given);
  [[nodiscard]] std::uint32_t used(std::uint32_t index, const scene::Material& material);
  void pair_slab_faces(double metres);
  void lift_decals();

  RenderScene& scene_;
  Geometry& geometry_;
  std::vector<scene::Surface> given_;
  std::vector<scene::Surface> used_;
  std::map<std::uint32_t, std::uint32_t> used_by_given_;
  std::map<std::uint32_t, std::uint32_t> used_by_material_;
  std::array<Vector, 3> latest_corners_;  ///< In unit space.
  std::vector<bool> has_normals_;         ///< By facet.
};

}  // namespace tessarun::render

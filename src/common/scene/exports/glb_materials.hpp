#pragma once

#include <map>

#include "common/scene/exports/glb_buffer.hpp"
#include "common/scene/lit_mesh.hpp"
#include "common/scene/materials/portable_image.hpp"

namespace tessarun::scene {

/// A lit mesh's paints as unlit glTF materials. The first is for faces without paint.
class GlbMaterials {
 public:
  /// Adds the images to the buffer.
  GlbMaterials(const LitMesh& mesh, GlbBuffer& buffer);

  [[nodiscard]] static std::uint32_t index_of(std::uint32_t paint) {
    return paint == LitMesh::no_paint ? 0 : paint + 1;
  }
  /// Its texture was made this much brighter, so its vertex colours must be that much darker.
  [[nodiscard]] float gain_of(std::uint32_t paint) const { return gains_[index_of(paint)]; }

  void describe_in(Json::Members& document) const;

 private:
  std::size_t add_texture(const Surface& paint, float gain, GlbBuffer& buffer);

  std::vector<float> gains_{1};
  std::vector<Json> materials_;
  std::vector<Json> textures_;
  std::vector<Json> samplers_;
  std::vector<Json> images_;
  std::map<ImageKey, std::size_t> image_indices_;
};

}  // namespace tessarun::scene

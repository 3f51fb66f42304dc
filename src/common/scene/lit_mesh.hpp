#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "common/scene/vector.hpp"

namespace tessarun::scene {

/// A scene with its light baked into the vertices, in the scene's own coordinates and winding.
struct LitMesh {
  using Face = std::array<std::uint32_t, 3>;

  /// An object's faces are consecutive, and share no vertex with another's.
  struct Object {
    std::string name;
    std::size_t face_count = 0;
  };

  std::vector<Vector> positions;
  std::vector<Rgb> radiosity;  ///< By vertex; linear, in lm/m².
  std::vector<Face> faces;
  std::vector<Object> objects;  ///< In the order of their faces.
  Vector up{0, 1, 0};           ///< Along an axis.
  Rgb sky;                      ///< Shown behind the mesh.
  /// The radiosity that is shown as white unless the viewer chooses another exposure. Positive.
  float white = 1;
};

}  // namespace tessarun::scene

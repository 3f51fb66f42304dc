#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "common/scene/materials/surface.hpp"

namespace tessarun::scene {

/// A scene with its light baked into the vertices, in the scene's own coordinates and winding.
struct LitMesh {
  using Face = std::array<std::uint32_t, 3>;

  /// An object's faces are consecutive, and share no vertex with another's.
  struct Object {
    std::string name;
    std::size_t face_count = 0;
  };

  static constexpr std::uint32_t no_paint = ~std::uint32_t{0};
  /// The illuminance of a black face, which gathers no light.
  static constexpr float not_measured = -1;

  struct Style {
    std::uint32_t paint = no_paint;
    bool is_back = false;   ///< It lies in a front, and faces the other way.
    bool is_faint = false;  ///< It is mostly holes or glass, so without its paint it is left out.
  };

  std::vector<Vector> positions;
  std::vector<Rgb> radiosity;  ///< By vertex; linear, in lm/m². Textures are averaged in it.
  std::vector<Face> faces;
  std::vector<Object> objects;  ///< In the order of their faces.
  Vector up{0, 1, 0};           ///< Along an axis.
  Rgb sky;                      ///< Shown behind the mesh.
  /// The radiosity that is shown as white unless the viewer chooses another exposure. Positive.
  float white = 1;
  double unit_metres = 1;

  // Each of the rest may be empty.
  std::vector<float> illuminance;  ///< By vertex, in lux.
  std::vector<Style> styles;       ///< By face.
  /// A painted face shows what its paint reflects times its `paint_light`, and lets the rest
  /// through. A paint is white but for its colour map, and is either all glass or has none.
  std::vector<Surface> paints;
  std::vector<Place> places;     ///< By vertex.
  std::vector<Rgb> paint_light;  ///< By vertex; the radiosity where there is no paint.

  [[nodiscard]] Style style_of(std::size_t face) const {
    return styles.empty() ? Style{} : styles[face];
  }
  [[nodiscard]] const std::vector<Rgb>& shown_light() const {
    return paints.empty() ? radiosity : paint_light;
  }
};

}  // namespace tessarun::scene

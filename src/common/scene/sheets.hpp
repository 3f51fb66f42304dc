#pragma once

#include <span>
#include <vector>

#include "common/scene/ray_scene.hpp"

namespace tessarun::scene {

/// Triangles that join edge to edge, wound alike, make a sheet.
struct Sheets {
  struct Sheet {
    double area = 0;
    bool is_solid = true;  ///< It is closed, and its back is its inside.
  };

  explicit Sheets(std::span<const Corners32> triangles);

  std::vector<std::uint32_t> of_triangle;
  std::vector<Sheet> all;
};

/// Of patches or panes.
template <class Face>
[[nodiscard]] std::vector<Corners32> corners_of_all(const std::vector<Face>& faces) {
  std::vector<Corners32> triangles(faces.size());
  std::ranges::transform(faces, triangles.begin(), &Face::corners);
  return triangles;
}

}  // namespace tessarun::scene

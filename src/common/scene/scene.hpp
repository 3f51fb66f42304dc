#pragma once

// One photometric scale: emission is luminous exitance in lm/m², so irradiance is in lux.

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/scene/luminaires/photometry.hpp"
#include "common/scene/materials/mapping.hpp"

namespace tessarun::scene {

inline constexpr std::uint32_t no_mapping = ~std::uint32_t{0};

/// Its front is the side from which the corners run counter-clockwise.
struct Triangle {
  std::array<Vector, 3> corners;
  std::uint32_t material = 0;
  std::uint32_t object = 0;
  std::uint32_t mapping = no_mapping;
  /// The file's, as unit vectors on the side of the front. All 0 if it gives none.
  std::array<Vector32, 3> normals{};

  [[nodiscard]] bool has_normals() const { return normals[0] != Vector32{}; }
  /// The file's, at a point of the face; 0 if it gives none.
  [[nodiscard]] Vector32 normal_at(Vector point) const {
    const Vector32 normal = blend(normals, weights_at(corners, point));
    return length(normal) > 0 ? unit(normal) : Vector32{};
  }

  /// Along the normal, and twice as long as the area.
  [[nodiscard]] Vector span() const {
    return cross(corners[1] - corners[0], corners[2] - corners[0]);
  }
};

/// A point or spot light.
struct Lamp {
  Vector position;
  Rgb intensity;          ///< Candela, with the scene's unit as the metre.
  Vector axis{0, 0, -1};  ///< A unit vector.
  /// Cosines of the angles from the axis at which a spot starts to fade, and ends. As here for a
  /// point light.
  float inner_cosine = -1;
  float outer_cosine = -2;
  double range = 0;  ///< Where its light has faded out; 0 is nowhere.
  /// Among the Luminaires, or -1. With one, the intensity is the mean over all directions.
  std::int32_t mount = -1;
};

/// Parallel light.
struct Sun {
  Vector direction;  ///< A unit vector towards the sun.
  Rgb irradiance;    ///< On a surface that faces it.
};

/// Of length.
struct Unit {
  std::string_view symbol = "m";
  double metres = 1;
};

/// In the file's own coordinates. All numbers are finite, and no triangle has zero area.
struct Scene {
  std::vector<Triangle> triangles;
  std::vector<Material> materials;
  /// For pictures, which show the textures and vertex colours that a Material averages.
  std::vector<Surface> surfaces;
  std::vector<std::string> surface_names;  ///< As the file has them.
  std::vector<Mapping> mappings;
  std::vector<std::string> objects;  ///< Distinct names, in the order of the file.
  double unit_metres = 1;
  std::vector<Lamp> lamps;
  Luminaires luminaires;
  std::vector<Sun> suns;
  /// The node of the Rig that carries each object, lamp and sun; 0 in a file without nodes.
  std::vector<std::size_t> object_nodes;
  std::vector<std::size_t> lamp_nodes;
  std::vector<std::size_t> sun_nodes;
  /// The material libraries, buffers and textures that the file names.
  std::vector<std::filesystem::path> side_files;
  /// What was approximated or left out on reading, a sentence each, for the log.
  std::vector<std::string> notes;
  /// Likewise, for what the user would want to know even of a quiet run.
  std::vector<std::string> warnings;
};

/// Makes the lamps as bright as their files mean, in a scene whose unit is this many metres.
void set_unit(Scene& scene, double metres);

/// Takes out the faces of the objects named. Throws InputError if the scene lacks one of them.
void exclude(Scene& scene, const std::vector<std::string>& names);

}  // namespace tessarun::scene

#pragma once

// One photometric scale: emission is luminous exitance in lm/m², so irradiance is in lux.

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "common/scene/vector.hpp"

namespace tessarun::scene {

/// A surface is a fine mixture of an opaque part, glass and holes.
struct Material {
  Rgb reflectance;     ///< Of the opaque part, on both sides; 0 to 1.
  Rgb emission;        ///< Of the opaque part's front.
  float coverage = 1;  ///< The share that is opaque.
  float glazing = 0;   ///< The share that is glass.
  Rgb transmittance;   ///< Of the glass, at normal incidence.
  std::uint32_t emits_from_back = 0;

  /// Pictures draw a face whole or not at all.
  [[nodiscard]] bool is_drawn() const {
    return coverage + glazing >= 0.25F && (coverage > glazing || largest(emission) > 0);
  }
  /// The opaque share of what is not holes. Requires some.
  [[nodiscard]] float drawn_share() const { return coverage / (coverage + glazing); }
};

/// Its front is the side from which the corners run counter-clockwise.
struct Triangle {
  std::array<Vector, 3> corners;
  std::uint32_t material = 0;
  std::uint32_t object = 0;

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
};

/// Parallel light.
struct Sun {
  Vector direction;  ///< A unit vector towards the sun.
  Rgb irradiance;    ///< On a surface that faces it.
};

/// In the file's own coordinates. All numbers are finite, and no triangle has zero area.
struct Scene {
  std::vector<Triangle> triangles;
  std::vector<Material> materials;
  std::vector<std::string> objects;  ///< Distinct names, in the order of the file.
  std::vector<Lamp> lamps;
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

/// Takes out the faces of the objects named. Throws InputError if the scene lacks one of them.
void exclude(Scene& scene, const std::vector<std::string>& names);

}  // namespace tessarun::scene

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/radiosity/batch.hpp"
#include "common/scene/rules.hpp"

namespace tessarun::radiosity {

/// What the user adds to a scene file, or takes from it.
struct LightingOptions {
  std::vector<std::string> excluded;  ///< Names of objects.
  bool two_sided = false;
  Rgb sky;
  daylight::SkyShape sky_shape{};  ///< Normalised.
  Vector sky_sun{};                ///< Where that has its sun.
  float ground = 0;                ///< The reflectance of what lies below the horizon.
  std::vector<scene::Sun> suns;
  Vector up{0, 1, 0};
  scene::Rules rules = scene::Rules::current;
  /// Those of the bake to resume, since another CPU's rays might find others.
  std::optional<std::vector<std::uint32_t>> lit_backs;
};

/// A scene as rank 0 holds it: the problem, and the way back to the user's terms.
struct Model {
  Problem problem;
  /// By patch, in unit space, and in the order of the objects.
  std::vector<scene::Triangle> triangles;
  /// The file's, and then their lit backs, which are solved as objects of their own.
  std::vector<std::string> objects;
  std::vector<double> object_areas;      ///< In unit space; 0 for one without opaque faces.
  std::vector<std::uint32_t> backs;      ///< By object of the file: its back, or no_element.
  std::vector<std::uint32_t> lit_backs;  ///< The front of each patch that is a back.
  scene::Rules rules;
  bool is_two_sided = false;  ///< Then each face is followed by its back.
  std::vector<Contact> shadow_edges;
  /// For pictures. The mappings are in the scene's own coordinates.
  std::vector<scene::Surface> surfaces;
  std::vector<scene::Mapping> mappings;
  std::vector<Pane> bare_panes;  ///< Those without an opaque part.
  std::vector<std::string> warnings;
  Vector centre;
  double scale = 1;        ///< A power of two, so that scaling loses nothing.
  double unit_metres = 1;  ///< Of the scene's own coordinates.

  /// Throws InputError if an excluded name is unknown, or nothing is left to light or to light it.
  Model(scene::Scene scene, const LightingOptions& lighting, int threads = 1);

  [[nodiscard]] bool is_back(std::uint32_t patch) const {
    return is_two_sided ? patch % 2 == 1 : problem.patches[patch].layer == Layer::back;
  }
  [[nodiscard]] Vector to_unit_space(Vector point) const { return (point - centre) / scale; }
  [[nodiscard]] Vector to_scene_space(Vector point) const { return point * scale + centre; }
};

/// The emitting patches that lie in a larger, different emitter, as a panel in a glowing ceiling.
[[nodiscard]] std::vector<std::uint32_t> emitters_on_emitters(const Model& model);

/// Of two emitting sheets that overlap in part, the patches of one, which is to hide the other
/// there.
[[nodiscard]] std::vector<std::uint32_t> overlapping_emitters(const Problem& problem);

/// The emitting patches that lie wholly in earlier ones, as when a lamp was exported twice. A ray
/// finds only one of two such faces, whereas light sampling would count both.
[[nodiscard]] std::vector<std::uint32_t> covered_emitters(const Model& model);

}  // namespace tessarun::radiosity

#pragma once

#include <optional>

#include "common/radiosity/kernel.hpp"
#include "common/radiosity/solver.hpp"
#include "common/scene/lit_mesh.hpp"

namespace tessarun::test {

using scene::Rgb;
using scene::Vector;

/// Builds a scene. Faces go to the latest object.
struct Rooms {
  scene::Scene scene;

  Rooms& object(const std::string& name, scene::Material material);
  /// A parallelogram that faces along `u` x `v`.
  Rooms& quad(Vector corner, Vector u, Vector v);
  Rooms& box(Vector low, Vector high);
  /// A box that faces inwards.
  Rooms& room(Vector low, Vector high);
  /// Of 4 * rings * (rings - 1) triangles.
  Rooms& sphere(Vector centre, double radius, int rings);
};

[[nodiscard]] inline scene::Material grey(float reflectance, float emission = 0) {
  return {Rgb{1, 1, 1} * reflectance, Rgb{1, 1, 1} * emission};
}

struct BakeSettings {
  radiosity::LightingOptions lighting{};
  std::vector<radiosity::Sensor> sensors{};
  radiosity::Accuracy accuracy{};
  radiosity::Method method = radiosity::Method::tuned;
  int threads = 1;  ///< Between rounds.
  radiosity::Solver::Helpers* helpers = nullptr;
  /// If not 0, the solver absorbs ahead after each so many groups of samples, until a round's last.
  std::uint64_t groups_between_looks = 0;
};

/// A whole solve, on this thread.
class Bake {
 public:
  explicit Bake(const Rooms& rooms, const BakeSettings& settings = {});

  [[nodiscard]] Vector mean_of(const std::string& object) const;
  [[nodiscard]] double lux_at(std::size_t sensor) const;
  /// After this many steps of Vertices::speculate().
  [[nodiscard]] scene::LitMesh mesh(int speculations = 0) const;

  radiosity::Model model;
  radiosity::Kernel kernel;
  radiosity::Solver solver;
  std::uint64_t rays = 0;
};

}  // namespace tessarun::test

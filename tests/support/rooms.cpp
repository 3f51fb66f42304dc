#include "support/rooms.hpp"

#include <numbers>

#include "common/radiosity/vertices.hpp"

namespace tessarun::test {
namespace {

void add_triangle(scene::Scene& scene, Vector a, Vector b, Vector c) {
  const auto latest = static_cast<std::uint32_t>(scene.objects.size() - 1);
  scene.triangles.push_back({{a, b, c}, latest, latest});
}

radiosity::Model model_of(const Rooms& rooms, const BakeSettings& settings) {
  radiosity::Model model(rooms.scene, settings.lighting, settings.threads);
  model.problem.method = settings.method;
  model.problem.isa = supported_isas().back();
  return model;
}

}  // namespace

Rooms& Rooms::object(const std::string& name, scene::Material material) {
  scene.objects.push_back(name);
  scene.materials.push_back(material);
  return *this;
}

Rooms& Rooms::quad(Vector corner, Vector u, Vector v) {
  add_triangle(scene, corner, corner + u, corner + u + v);
  add_triangle(scene, corner, corner + u + v, corner + v);
  return *this;
}

Rooms& Rooms::box(Vector low, Vector high) {
  const auto corner = [&](int bits) {
    return Vector{(bits & 1) != 0 ? high.x : low.x, (bits & 2) != 0 ? high.y : low.y,
                  (bits & 4) != 0 ? high.z : low.z};
  };
  for (const auto& [a, b, c, d] : {std::array{0, 4, 6, 2},
                                   {1, 3, 7, 5},
                                   {0, 1, 5, 4},
                                   {2, 6, 7, 3},
                                   {0, 2, 3, 1},
                                   {4, 5, 7, 6}}) {
    add_triangle(scene, corner(a), corner(b), corner(c));
    add_triangle(scene, corner(a), corner(c), corner(d));
  }
  return *this;
}

Rooms& Rooms::room(Vector low, Vector high) {
  std::swap(low, high);  // Turns the faces inwards.
  return box(low, high);
}

Rooms& Rooms::sphere(Vector centre, double radius, int rings) {
  const auto at = [&](int ring, int sector) {
    const double down = std::numbers::pi * ring / rings;
    const double around = std::numbers::pi * (sector % (2 * rings)) / rings;
    const double width = ring % rings == 0 ? 0 : std::sin(down);
    return centre +
           Vector{width * std::sin(around), std::cos(down), width * std::cos(around)} * radius;
  };
  for (int ring = 0; ring < rings; ++ring) {
    for (int sector = 0; sector < 2 * rings; ++sector) {
      if (ring > 0)
        add_triangle(scene, at(ring, sector), at(ring + 1, sector + 1), at(ring, sector + 1));
      if (ring + 1 < rings)
        add_triangle(scene, at(ring, sector), at(ring + 1, sector), at(ring + 1, sector + 1));
    }
  }
  return *this;
}

Bake::Bake(const Rooms& rooms, const BakeSettings& settings)
    : model(model_of(rooms, settings)),
      kernel(model.problem),
      solver(model, settings.accuracy, settings.sensors, settings.threads) {
  while (solver.phase() != radiosity::Solver::Phase::done) {
    kernel.begin_round(solver.source_changes());
    radiosity::Batch work = solver.work().take();
    radiosity::Findings findings;
    const std::uint64_t groups = settings.groups_between_looks;
    while (!kernel.advance(work, findings, groups > 0 ? groups : UINT64_MAX))
      solver.absorb_ahead(findings);
    rays += findings.rays;
    solver.absorb(std::move(findings), settings.helpers);
  }
}

Vector Bake::mean_of(const std::string& object) const {
  const auto index = std::ranges::find(model.objects, object) - model.objects.begin();
  return solver.stats().mean_radiosity(static_cast<std::uint32_t>(index));
}

double Bake::lux_at(std::size_t sensor) const {
  return luminance(solver.reading(sensor).irradiance);
}

scene::LitMesh Bake::mesh(int speculations) const {
  radiosity::Vertices vertices(model, kernel.traced(), solver.state().solution, solver.threads());
  while (vertices.work_ahead()) {
  }
  while (speculations > 0 && vertices.speculate()) --speculations;
  return std::move(vertices).lit_mesh(solver.stats());
}

}  // namespace tessarun::test

#include "common/radiosity/solution_stats.hpp"

#include <numbers>

#include "common/radiosity/gather/traced_scene.hpp"

namespace tessarun::radiosity {
namespace {

constexpr int probe_rays = 2048;

struct Origin {
  Vector32 position;
  Vector32 normal;
  double power;
};

std::vector<Origin> origins_of(const Model& model, const Solution& solution) {
  std::vector<Origin> origins;
  for (const ElementId leaf : solution.tree.leaves()) {
    const std::uint32_t patch = solution.tree[leaf].patch;
    const Vector32 normal = model.problem.patches[patch].normal;
    const Rgb radiosity =
        solution.reflected(model, leaf) + model.problem.material_of(patch).emission;
    origins.push_back({solution.tree.centre_of(leaf).as<float>() + normal * ray_gap, normal,
                       sum(radiosity) * solution.tree[leaf].area});
  }
  // Near enough for a warning: a lamp shines like one face along its axis, or two back to back.
  for (const Lamp& lamp : model.problem.lamps) {
    const double solid_angle = 2 * std::numbers::pi * (1 - std::max(lamp.outer_cosine, 0.0F));
    origins.push_back({lamp.position, lamp.axis, solid_angle * sum(lamp.intensity)});
    if (lamp.outer_cosine < -1)
      origins.push_back({lamp.position, -lamp.axis, origins.back().power});
  }
  return origins;
}

}  // namespace

std::vector<double> light_on_back_faces(const Model& model, const TracedScene& traced,
                                        const Solution& solution) {
  const std::vector<Origin> origins = origins_of(model, solution);
  double total = 0;
  for (const Origin& origin : origins) total += origin.power;
  std::vector<double> shares(model.objects.size());
  if (total <= 0) return shares;

  KeyedRandom random(model.problem.seed);
  double rays_due = 0;
  int rays_cast = 0;
  for (const auto& [position, normal, power] : origins) {
    rays_due += power / total * probe_rays;
    for (; rays_cast + 1 <= rays_due; ++rays_cast) {
      const Vector32 direction = cosine_direction(normal, random);
      const auto hit = traced.opaque().first_hit(position, direction, 0, far_away);
      if (hit && dot(direction, model.problem.patches[hit->triangle].normal) > 0) {
        shares[model.triangles[hit->triangle].object] += 1.0 / probe_rays;
      }
    }
  }
  return shares;
}

}  // namespace tessarun::radiosity

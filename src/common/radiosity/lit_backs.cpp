// Decides which backs are worth solving for, so that the insides of closed things cost nothing.
//
// The back of a sheet is taken whole or not at all. Random walks from the lights mark the sheets
// whose backs they hit, and leave beacons where they bounce. Then walks start from the back of each
// other sheet, which is lit if one of them sees a beacon or daylight. The first kind finds large
// backs behind small lights, and the second small backs. Daylight may come through an opening that
// no walk finds, so under it any back but a solid's inside counts as lit if it faces a front or a
// lit back. A back that is taken in vain only costs time: it solves to black, and is not written.

#include "common/radiosity/lit_backs.hpp"

#include <algorithm>

#include "common/scene/sheets.hpp"

namespace tessarun::radiosity {
namespace {

constexpr int walks_from_lights = 1024;
constexpr int bounces_from_lights = 5;
// The sheets share them by area.
constexpr double walks_from_backs = 4096;
constexpr double fewest_walks_from_a_back = 12;
constexpr int bounces_from_backs = 2;

/// A place on one side of a surface, just above it.
struct Spot {
  Vector32 position;
  Vector32 normal;
  bool is_lamp = false;
};

class BackFinder {
 public:
  explicit BackFinder(const TracedScene& traced)
      : traced_(traced),
        problem_(traced.problem()),
        sheets_(scene::corners_of_all(problem_.patches)),
        is_lit_(sheets_.all.size()) {}

  std::vector<std::uint32_t> run(std::span<const ShadowEdge> shadow_edges) {
    place_lights(shadow_edges);
    walk_from_lights();
    walk_from_backs();
    if (has_daylight()) walk_from_backs();  // For those that face a back which was found later.
    std::vector<std::uint32_t> lit;
    for (std::uint32_t patch = 0; patch < problem_.patches.size(); ++patch) {
      if (is_lit_[sheets_.of_triangle[patch]] || shines_from_back(patch)) lit.push_back(patch);
    }
    return lit;
  }

 private:
  [[nodiscard]] bool has_daylight() const {
    return sum(problem_.sky) > 0 || !problem_.suns.empty();
  }

  [[nodiscard]] bool shines_from_back(std::uint32_t patch) const {
    return problem_.emits(patch) && problem_.material_of(patch).emits_from_back != 0;
  }

  Spot spot_on(std::uint32_t index, float side) {
    const Patch& patch = problem_.patches[index];
    const auto [a, b, c] = patch.corners;
    const auto along = static_cast<float>(std::sqrt(random_.unit()));
    const Vector32 point = a + (b - a + (c - b) * static_cast<float>(random_.unit())) * along;
    // Clear of the edges, where rounding could put it beyond a neighbour.
    return {(point * 7 + patch.centre()) / 8 + patch.normal * (side * ray_gap),
            patch.normal * side};
  }

  /// Emitters, lamps and patches of sun get a third of the first beacons each.
  void place_lights(std::span<const ShadowEdge> shadow_edges) {
    std::array<std::vector<Spot>, 3> kinds;
    for (std::uint32_t patch = 0; patch < problem_.patches.size(); ++patch) {
      if (problem_.emits(patch)) kinds[0].push_back(spot_on(patch, 1));
      if (shines_from_back(patch)) kinds[0].push_back(spot_on(patch, -1));
    }
    for (const Lamp& lamp : problem_.lamps) {
      kinds[1].push_back({lamp.position, lamp.axis, true});
      if (lamp.outer_cosine < 0) kinds[1].push_back({lamp.position, -lamp.axis, true});
    }
    for (const auto& [line, is_on_back, lit_point] : shadow_edges) {
      if (is_on_back) is_lit_[sheets_.of_triangle[line.patch]] = true;
      kinds[2].push_back(
          {lit_point, problem_.patches[line.patch].normal * (is_on_back ? -1.0F : 1.0F)});
    }
    for (const std::vector<Spot>& spots : kinds) {
      const std::size_t count =
          spots.empty() ? 0 : std::max<std::size_t>(spots.size(), walks_from_lights / 3);
      for (std::size_t index = 0; index < count; ++index)
        beacons_.push_back(spots[index % spots.size()]);
    }
  }

  struct Step {
    Spot spot;
    std::uint32_t patch = no_element;  ///< If the ray left the scene, the normal is its direction.
  };

  Step step_from(const Spot& spot) {
    const Vector32 direction = cosine_direction(spot.normal, random_);
    const auto hit = traced_.opaque().first_hit(
        spot.position, direction, spot.is_lamp ? 20 * ray_gap : 0, far_away, ray_id(random_));
    if (!hit) return {{spot.position, direction}};
    const Vector32 normal = problem_.patches[hit->triangle].normal;
    // Back along the ray, which stays on this side of every other face too.
    const float retreat = std::min(hit->distance / 2, ray_gap / std::abs(dot(normal, direction)));
    return {{spot.position + direction * (hit->distance - retreat),
             dot(normal, direction) < 0 ? normal : -normal},
            hit->triangle};
  }

  void walk_from_lights() {
    const std::size_t lights = beacons_.size();
    for (std::size_t light = 0; light < lights; ++light) {
      Spot spot = beacons_[light];
      for (int bounce = 0; bounce < bounces_from_lights; ++bounce) {
        const Step step = step_from(spot);
        if (step.patch == no_element) break;
        if (step.spot.normal != problem_.patches[step.patch].normal)
          is_lit_[sheets_.of_triangle[step.patch]] = true;
        if (!problem_.reflects(step.patch)) break;
        spot = beacons_.emplace_back(step.spot);
      }
    }
  }

  bool sees_light(const Spot& spot) {
    const scene::RayScene& rays = traced_.opaque();
    for (const Sun& sun : problem_.suns) {
      if (dot(sun.direction, spot.normal) > 0 &&
          !rays.is_blocked(spot.position, sun.direction, 0, far_away, ray_id(random_)))
        return true;
    }
    if (beacons_.empty()) return false;
    const Spot& beacon = beacons_[random_.next() % beacons_.size()];
    const Vector32 way = beacon.position - spot.position;
    return dot(way, spot.normal) > 0 &&
           !rays.is_blocked(spot.position, way, 0, beacon.is_lamp ? lamp_ray_end(way) : 1,
                            ray_id(random_));
  }

  bool finds_light_from_back(std::uint32_t patch) {
    Spot spot = spot_on(patch, -1);
    // An exporter may have put a front there already.
    const auto cover = traced_.opaque().first_hit(spot.position, -spot.normal, 0, ray_gap);
    if (cover && dot(problem_.patches[cover->triangle].normal, spot.normal) > 0) return false;
    for (int bounce = 0; !sees_light(spot); ++bounce) {
      if (bounce == bounces_from_backs) return false;
      const Step step = step_from(spot);
      if (step.patch == no_element) return sum(traced_.sky_towards(step.spot.normal)) > 0;
      if (has_daylight() && !sheets_.all[sheets_.of_triangle[patch]].is_solid &&
          (step.spot.normal == problem_.patches[step.patch].normal ||
           is_lit_[sheets_.of_triangle[step.patch]]))
        return true;
      spot = step.spot;
    }
    return true;
  }

  void walk_from_backs() {
    double total = 0;
    for (const scene::Sheets::Sheet& sheet : sheets_.all) total += sheet.area;
    std::vector<double> due(sheets_.all.size(), 0.5);
    for (std::uint32_t patch = 0; patch < problem_.patches.size(); ++patch) {
      const std::uint32_t sheet = sheets_.of_triangle[patch];
      const double area = problem_.patches[patch].area;
      // Single precision can leave a tiny sheet no area.
      due[sheet] += area * (walks_from_backs / std::max(total, area) +
                            fewest_walks_from_a_back / std::max(sheets_.all[sheet].area, area));
      for (; due[sheet] >= 1 && !is_lit_[sheet]; --due[sheet])
        is_lit_[sheet] = finds_light_from_back(patch);
    }
  }

  const TracedScene& traced_;
  const Problem& problem_;
  scene::Sheets sheets_;
  std::vector<bool> is_lit_;  ///< By sheet.
  std::vector<Spot> beacons_;
  KeyedRandom random_{1};  ///< The mesh's faces do not depend on the job's seed.
};

}  // namespace

std::vector<std::uint32_t> find_lit_backs(const TracedScene& traced,
                                          std::span<const ShadowEdge> shadow_edges) {
  return BackFinder(traced).run(shadow_edges);
}

}  // namespace tessarun::radiosity

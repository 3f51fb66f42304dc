#include "common/radiosity/grids/grid.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "common/radiosity/gather/traced_scene.hpp"
#include "common/scene/compass.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::radiosity {
namespace {

// In metres.
constexpr double least_storey = 1.5;
/// A place with less room than this between two faces, or above it, is in a wall or in furniture.
constexpr double least_width = 0.6;
constexpr double least_headroom = 0.5;

/// A face that is this near to level is a floor.
constexpr double least_level_cosine = 0.8;
constexpr int bearings = 8;

/// In unit space.
struct Candidate {
  Vector floor;
  bool sees_only_backs = false;
};

struct Extent {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  Extent(const std::vector<scene::Triangle>& faces, Vector axis) {
    for (const scene::Triangle& face : faces) {
      for (const Vector corner : face.corners) {
        low = std::min(low, dot(corner, axis));
        high = std::max(high, dot(corner, axis));
      }
    }
  }
  [[nodiscard]] double size() const { return high - low; }
};

/// That of the smallest rectangle around the floor, among those along its longest edges.
Vector main_axis_of(const std::vector<scene::Triangle>& faces, const scene::Compass& plan) {
  constexpr std::size_t most_tried = 64;
  std::vector<Vector> edges;
  for (const auto& face : faces) {
    for (int corner = 0; corner < 3; ++corner)
      edges.push_back(face.corners[(corner + 1) % 3] - face.corners[corner]);
  }
  std::ranges::stable_sort(edges, std::greater{}, [](Vector edge) { return length(edge); });
  edges.resize(std::min(edges.size(), most_tried));
  const auto area = [&](Vector axis) {
    return Extent(faces, axis).size() * Extent(faces, cross(plan.up, axis)).size();
  };
  Vector best = plan.east;
  double least = 0.98 * area(best);
  for (const Vector edge : edges) {
    const double angle = std::remainder(std::atan2(dot(edge, plan.north), dot(edge, plan.east)),
                                        std::numbers::pi / 2);
    const Vector axis = plan.in_scene({std::cos(angle), std::sin(angle), 0});
    if (const double own = area(axis); own < least) std::tie(best, least) = std::pair(axis, own);
  }
  return best;
}

std::vector<scene::Corners32> corners_of(const std::vector<scene::Triangle>& faces) {
  std::vector<scene::Corners32> all;
  all.reserve(faces.size());
  for (const scene::Triangle& face : faces)
    all.push_back(
        {face.corners[0].as<float>(), face.corners[1].as<float>(), face.corners[2].as<float>()});
  return all;
}

/// The fronts of the opaque faces, and then the panes.
std::vector<scene::Corners32> obstacles_of(const Model& model) {
  std::vector<scene::Corners32> all;
  for (std::uint32_t patch = 0; patch < model.triangles.size(); ++patch) {
    if (!model.is_back(patch)) all.push_back(model.problem.patches[patch].corners);
  }
  for (const Pane& pane : model.problem.panes) all.push_back(pane.corners);
  return all;
}

/// Finds the places on one object. Its rays are portable, so that every run finds the same ones.
class FloorSurveyor {
 public:
  FloorSurveyor(const Model& model, const GridSpec& spec,
                const std::vector<scene::Corners32>& obstacles, const scene::RayScene& rays,
                std::vector<scene::Triangle> faces)
      : spec_(spec),
        metre_(1 / (model.scale * model.unit_metres)),
        obstacles_(obstacles),
        rays_(rays),
        faces_(std::move(faces)),
        floor_(corners_of(faces_), Isa::portable),
        up_(model.problem.up.as<double>()),
        across_(main_axis_of(faces_, scene::Compass::of(up_))) {}

  [[nodiscard]] Vector across() const { return across_; }

  /// Row by row.
  [[nodiscard]] std::vector<Candidate> candidates() const {
    const Vector along = cross(up_, across_);
    const std::vector<double> columns = lattice_on(across_);
    const std::vector<double> rows = lattice_on(along);
    if (columns.size() * rows.size() > 16 * most_grid_sensors) refuse_size();
    const double top = Extent(faces_, up_).high + metre_;
    std::vector<Candidate> found;
    for (const double row : rows) {
      for (const double column : columns) {
        for (auto floor = floor_below(across_ * column + along * row + up_ * top); floor;
             floor = floor_below(*floor - up_ * (least_storey * metre_))) {
          if (const auto candidate = examined(*floor)) found.push_back(*candidate);
        }
      }
    }
    return found;
  }

  [[noreturn]] static void refuse_size() {
    throw InputError(
        "the grids would have over a million sensors; check --unit, or raise --grid-spacing");
  }

 private:
  [[nodiscard]] std::vector<double> lattice_on(Vector axis) const {
    const Extent extent(faces_, axis);
    const double spacing = spec_.spacing * metre_;
    const double room =
        extent.size() - 2 * spec_.margin * metre_ - (spec_.margin == 0 ? spacing / 2 : 0);
    const double gaps = std::max(0.0, std::floor(room / spacing + 1e-3));
    if (gaps > most_grid_sensors) refuse_size();
    std::vector<double> places;
    for (int index = 0; index <= gaps; ++index)
      places.push_back((extent.low + extent.high) / 2 + (index - gaps / 2) * spacing);
    return places;
  }

  [[nodiscard]] std::optional<Vector> floor_below(Vector point) const {
    const auto hit = floor_.first_hit(point.as<float>(), (-up_).as<float>(), 0, far_away);
    if (!hit) return std::nullopt;
    const scene::Triangle& face = faces_[hit->triangle];
    return point + up_ * (dot(face.corners[0] - point, face.span()) / dot(up_, face.span()));
  }

  [[nodiscard]] std::optional<Candidate> examined(Vector floor) const {
    const Vector sensor = floor + up_ * (spec_.height * metre_ + ray_gap);
    int backs = 0;
    const auto room_towards = [&](Vector direction) {
      const auto hit = rays_.first_hit(sensor.as<float>(), direction.as<float>(), 0, far_away);
      if (!hit) return HUGE_VAL;
      const auto& [a, b, c] = obstacles_[hit->triangle];
      backs += dot(cross(b - a, c - a), direction.as<float>()) > 0 ? 1 : 0;
      return hit->distance / metre_;
    };
    if (room_towards(up_) < std::min(least_headroom, std::max(0.01, least_storey - spec_.height)))
      return std::nullopt;
    const double margin = 0.99 * spec_.margin;
    for (int bearing = 0; bearing < bearings / 2; ++bearing) {
      const double angle = 2 * std::numbers::pi * bearing / bearings;
      const Vector direction = across_ * std::cos(angle) + cross(up_, across_) * std::sin(angle);
      const double ahead = room_towards(direction);
      const double behind = room_towards(-direction);
      if (std::min(ahead, behind) < margin || (bearing % 2 == 0 && ahead + behind < least_width))
        return std::nullopt;
      for (const double side : {-margin, margin}) {
        const Vector above = floor + (direction * side + up_ * (least_storey / 2)) * metre_;
        if (!floor_.is_blocked(above.as<float>(), (-up_).as<float>(), 0,
                               static_cast<float>(least_storey * metre_)))
          return std::nullopt;
      }
    }
    return Candidate{floor, backs == bearings + 1};
  }

  const GridSpec& spec_;
  double metre_;
  const std::vector<scene::Corners32>& obstacles_;
  const scene::RayScene& rays_;
  std::vector<scene::Triangle> faces_;
  scene::RayScene floor_;
  Vector up_;
  Vector across_;
};

std::vector<scene::Triangle> level_faces_of(const std::string& name, const Model& model) {
  const std::vector<std::string> names(model.objects.begin(),
                                       model.objects.begin() + std::ssize(model.backs));
  const std::size_t object = std::ranges::find(names, printable(name), printable) - names.begin();
  if (object == names.size())
    throw InputError(
        fmt::format("--grid names {}, but the objects are {}", quoted_word(name), some_of(names)));
  std::vector<scene::Triangle> faces;
  std::ranges::copy_if(
      model.triangles, std::back_inserter(faces), [&](const scene::Triangle& face) {
        return face.object == object &&
               std::abs(dot(unit(face.span()), model.problem.up.as<double>())) > least_level_cosine;
      });
  if (faces.empty())
    throw InputError(
        fmt::format("--grid names {}, which has no level face; check --up", quoted_word(name)));
  return faces;
}

/// From the lowest.
std::vector<std::vector<Vector>> by_storey(const std::vector<Candidate>& candidates, Vector up,
                                           double storey) {
  std::set<double> heights;
  for (const Candidate& candidate : candidates) heights.insert(dot(candidate.floor, up));
  std::vector<double> starts;
  for (double last = -HUGE_VAL; const double height : heights) {
    if (height - std::exchange(last, height) > storey) starts.push_back(height);
  }
  std::vector<std::vector<Vector>> storeys(starts.size());
  for (const Candidate& candidate : candidates)
    storeys[std::ranges::upper_bound(starts, dot(candidate.floor, up)) - starts.begin() - 1]
        .push_back(candidate.floor);
  return storeys;
}

/// To a micrometre, so that the rounding of the faces does not show in a sensor's place.
Vector tidied(Vector place, double unit_metres) {
  const double steps = std::pow(10.0, std::ceil(std::log10(unit_metres * 1e6) - 0.5));
  return {std::round(place.x * steps) / steps + 0.0, std::round(place.y * steps) / steps + 0.0,
          std::round(place.z * steps) / steps + 0.0};
}

}  // namespace

void add_listed(Survey& survey, const std::vector<Sensor>& sensors, const Model& model) {
  constexpr std::size_t most_compared = 200;
  if (sensors.empty()) return;
  const scene::Compass plan = scene::Compass::of(model.problem.up.as<double>());
  std::vector<double> gaps;
  for (std::size_t index = 0; index < sensors.size(); index += sensors.size() / most_compared + 1) {
    double nearest = HUGE_VAL;
    for (const Sensor& other : sensors) {
      const double gap = length(cross(other.position - sensors[index].position, plan.up));
      if (gap > 0) nearest = std::min(nearest, gap);
    }
    gaps.push_back(nearest);
  }
  std::ranges::sort(gaps);
  const double spacing = std::min(gaps[gaps.size() / 2], 1 / model.unit_metres);
  survey.grids.push_back(
      {"sensors", survey.sensors.size(), sensors.size(), plan.east, plan.north, spacing});
  survey.sensors.insert(survey.sensors.end(), sensors.begin(), sensors.end());
}

void add_floors(Survey& survey, const std::vector<std::string>& objects, const GridSpec& spec,
                const Model& model) {
  if (objects.empty()) return;
  const Vector up = model.problem.up.as<double>();
  const std::vector<scene::Corners32> obstacles = obstacles_of(model);
  const scene::RayScene rays(obstacles, Isa::portable);
  for (const std::string& name : objects) {
    const FloorSurveyor surveyor(model, spec, obstacles, rays, level_faces_of(name, model));
    std::vector<Candidate> candidates = surveyor.candidates();
    // Among backs is inside something, unless the room itself faces outwards.
    if (2 * std::ranges::count(candidates, true, &Candidate::sees_only_backs) <
        std::ssize(candidates))
      std::erase_if(candidates,
                    [](const Candidate& candidate) { return candidate.sees_only_backs; });
    if (candidates.empty())
      throw InputError(fmt::format(
          "{} has no room for a sensor; check --unit, or lower --grid-margin", quoted_word(name)));
    if (survey.sensors.size() + candidates.size() > most_grid_sensors) FloorSurveyor::refuse_size();
    const auto storeys =
        by_storey(candidates, up, least_storey / (model.scale * model.unit_metres));
    for (std::size_t number = 0; const std::vector<Vector>& storey : storeys) {
      survey.grids.push_back(
          {storeys.size() > 1 ? fmt::format("{} (storey {})", name, ++number) : name,
           survey.sensors.size(), storey.size(), surveyor.across(), cross(up, surveyor.across()),
           spec.spacing / model.unit_metres});
      for (const Vector floor : storey)
        survey.sensors.push_back(
            {tidied(model.to_scene_space(floor) + up * (spec.height / model.unit_metres),
                    model.unit_metres),
             up});
    }
  }
}

}  // namespace tessarun::radiosity

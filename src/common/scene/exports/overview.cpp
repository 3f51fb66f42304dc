#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

#include "common/scene/exports/exports.hpp"
#include "common/scene/exports/placement.hpp"
#include "common/scene/ray_scene.hpp"

namespace tessarun::scene {
namespace {

constexpr int grid_width = 32;
constexpr int grid_height = 22;
constexpr double indoor_fov_degrees = 62;
constexpr double outdoor_fov_degrees = 40;

/// The box of nearly all the vertices, which leaves out most of a wide, plain ground.
Bounds core_of(const LitMesh& mesh) {
  std::array<double, 3> low{};
  std::array<double, 3> high{};
  std::vector<double> values(mesh.positions.size());
  const auto ranked = [&](std::size_t rank) {
    std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
    return values[rank];
  };
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(mesh.positions, values.begin(), [&](Vector at) { return at[axis]; });
    low[axis] = ranked(values.size() / 50);
    high[axis] = ranked(values.size() - 1 - values.size() / 50);
  }
  return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

/// A box as one who stands upright sees it: its centre, and from there to three of its sides.
struct Room {
  Vector centre;
  Vector up;
  Vector east;
  Vector north;
  Vector half_size;

  Room(const Bounds& bounds, Vector up_axis)
      : centre(bounds.centre()),
        up(up_axis),
        east(up.x == 0 ? Vector{1, 0, 0} : Vector{0, 1, 0}),
        north(cross(up, east)),
        half_size((bounds.high - bounds.low) / 2) {}

  /// Each coordinate runs from -1 to 1 within the box.
  [[nodiscard]] Vector at(double eastward, double northward, double upward) const {
    return centre + (east * eastward + north * northward + up * upward) * half_size;
  }

  /// Faces the centre from just far enough for the whole box to be in the picture.
  [[nodiscard]] Camera seen_from(double azimuth, double elevation) const {
    const Vector outward =
        (east * std::sin(azimuth) - north * std::cos(azimuth)) * std::cos(elevation) +
        up * std::sin(elevation);
    Camera camera{centre + outward, centre, up, outdoor_fov_degrees};
    const CameraBasis basis = basis_of(camera);
    double distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const auto sign = [&](int bit) { return (corner & bit) != 0 ? 1.0 : -1.0; };
      const Vector offset = half_size * Vector{sign(1), sign(2), sign(4)};
      const double reach = std::max(std::abs(dot(offset, basis.up)),
                                    std::abs(dot(offset, basis.right)) * grid_height / grid_width);
      distance = std::max(distance, dot(offset, outward) + 1.04 * reach / camera.half_height());
    }
    if (distance > 0) camera.position = centre + outward * distance;
    return camera;
  }
};

void add_views_from_outside(const Room& room, std::vector<Camera>& cameras) {
  for (const double elevation : {0.0, 0.5, -0.5}) {
    for (int turn = 0; turn < 12; ++turn) {
      cameras.push_back(room.seen_from(turn * std::numbers::pi / 6, elevation));
    }
  }
}

/// Level views, so that walls stay vertical, from two heights, so that tall halls get a low one.
void add_views_from_inside(const Room& room, std::vector<Camera>& cameras) {
  for (const double height : {0.1, -0.5}) {
    for (const double x : {-0.9, -0.45, 0.0, 0.45, 0.9}) {
      for (const double y : {-0.9, -0.45, 0.0, 0.45, 0.9}) {
        const Camera camera{room.at(x, y, height), room.at(0, 0, height), room.up,
                            indoor_fov_degrees};
        if (camera.position == camera.target) continue;
        const CameraBasis basis = basis_of(camera);
        for (const double aside : {0.0, -0.6, 0.6}) {
          const Vector sight = (basis.forward + basis.right * aside) * length(room.half_size);
          cameras.push_back(
              {camera.position, camera.position + sight, room.up, indoor_fov_degrees});
        }
      }
    }
  }
}

/// Rates a view by how much of the picture shows lit surfaces, and how varied those are.
class Judge {
 public:
  Judge(const LitMesh& mesh, const Bounds& core, Isa isa)
      : mesh_(mesh), core_(core), rays_(corners_around(mesh, core.centre()), isa) {
    std::size_t end = 0;
    for (const LitMesh::Object& object : mesh.objects) {
      object_ends_.push_back(end += object.face_count);
    }
  }

  [[nodiscard]] double score(const Camera& camera) const {
    const PixelRays pixel_rays(camera, grid_width, grid_height);
    std::map<Feature, double> shares;
    for (int y = 0; y < grid_height; ++y) {
      for (int x = 0; x < grid_width; ++x) {
        look(camera.position, unit(pixel_rays.through(x + 0.5, y + 0.5)), shares);
      }
    }
    // The root makes many small features worth more than one that fills the picture.
    double total = 0;
    std::map<long, double> object_shares;
    for (const auto& [feature, share] : shares) {
      total += std::sqrt(share);
      object_shares[feature[0]] += share;
    }
    for (const auto& [object, share] : object_shares) total += 3 * std::sqrt(share);
    return total;
  }

 private:
  /// An object, the way that a part of it faces, and roughly where that part is.
  using Feature = std::array<long, 3>;

  static std::vector<Corners32> corners_around(const LitMesh& mesh, Vector origin) {
    std::vector<Corners32> corners;
    corners.reserve(mesh.faces.size());
    for (const LitMesh::Face& face : mesh.faces) {
      const auto [a, b, c] = corners_of(mesh, face);
      corners.push_back(
          {(a - origin).as<float>(), (b - origin).as<float>(), (c - origin).as<float>()});
    }
    return corners;
  }

  /// Numbers the 27 ways for three coordinates to be low, near 0 or high.
  static long thirds_of(Vector vector, Vector limit) {
    long code = 0;
    for (int axis = 0; axis < 3; ++axis) {
      code *= 3;
      if (std::abs(vector[axis]) > limit[axis]) code += vector[axis] > 0 ? 1 : 2;
    }
    return code;
  }

  /// What shows only through the back of a face counts for less, as does what is dark or close.
  void look(Vector eye, Vector direction, std::map<Feature, double>& shares) const {
    const Vector origin = eye - core_.centre();
    float from = 0;
    for (const double clarity : {1.0, 0.3, 0.2, 0.1}) {
      const auto hit = rays_.first_hit(origin.as<float>(), direction.as<float>(), from,
                                       std::numeric_limits<float>::infinity());
      if (!hit) return;
      const LitMesh::Face face = mesh_.faces[hit->triangle];
      const auto [a, b, c] = corners_of(mesh_, face);
      const Vector normal = cross(b - a, c - a);
      if (dot(normal, direction) >= 0) {
        from = hit->distance * 1.0001F;
        continue;
      }
      const double light =
          std::clamp(4.0 * luminance(mesh_.radiosity[face[0]]) / mesh_.white, 0.01, 1.0);
      const double space = std::min(1.0, hit->distance / (0.2 * core_.diagonal()));
      const Feature feature{
          std::ranges::upper_bound(object_ends_, hit->triangle) - object_ends_.begin(),
          thirds_of(unit(normal), {0.5, 0.5, 0.5}),
          thirds_of(origin + direction * hit->distance, (core_.high - core_.low) / 6)};
      shares[feature] += clarity * light * space * space;
      return;
    }
  }

  const LitMesh& mesh_;
  Bounds core_;
  RayScene rays_;
  std::vector<std::size_t> object_ends_;
};

}  // namespace

Camera overview_of(const LitMesh& mesh, Isa isa) {
  const Room whole(bounds_of(mesh), mesh.up);
  Camera best = whole.seen_from(0, 0);
  if (mesh.faces.empty()) return best;

  const Bounds core = core_of(mesh);
  const Room room(core, mesh.up);
  std::vector<Camera> cameras;
  add_views_from_outside(whole, cameras);
  if (length(room.half_size) < 0.7 * length(whole.half_size)) add_views_from_outside(room, cameras);
  add_views_from_inside(room, cameras);

  const Judge judge(mesh, core, isa);
  double best_score = 0;
  for (const Camera& camera : cameras) {
    // The margin settles near ties in favour of the plainer views, which come first.
    if (const double score = judge.score(camera); score > 1.02 * best_score) {
      best = camera;
      best_score = score;
    }
  }
  return best;
}

}  // namespace tessarun::scene

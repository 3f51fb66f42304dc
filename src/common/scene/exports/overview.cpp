#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <utility>

#include "common/scene/exports/exports.hpp"
#include "common/scene/exports/placement.hpp"
#include "common/scene/framing.hpp"
#include "common/scene/ray_scene.hpp"

namespace tessarun::scene {
namespace {

constexpr int grid_width = 32;
constexpr int grid_height = 22;
constexpr double aspect = static_cast<double>(grid_width) / grid_height;

void add_views_from_outside(const Room& room, std::vector<Camera>& cameras) {
  for (const double elevation : {0.0, 0.5, -0.5}) {
    for (int turn = 0; turn < 12; ++turn) {
      cameras.push_back(room.seen_from(turn * std::numbers::pi / 6, elevation, aspect));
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
class ViewRater {
 public:
  ViewRater(const LitMesh& mesh, const Bounds& core, Isa isa)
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

  [[nodiscard]] bool is_indoors(Vector eye) const {
    return rays_.enclosure((eye - core_.centre()).as<float>()) > 0.6;
  }

 private:
  /// An object, the way that a part of it faces, and roughly where that part is.
  using Feature = std::array<long, 3>;

  static std::vector<Corners32> corners_around(const LitMesh& mesh, Vector origin) {
    std::vector<Corners32> corners;
    corners.reserve(mesh.faces.size());
    for (std::size_t face = 0; face < mesh.faces.size(); ++face) {
      // One that hides little shrinks to a point.
      const auto [a, b, c] = mesh.style_of(face).is_faint ? std::array{origin, origin, origin}
                                                          : corners_of(mesh, mesh.faces[face]);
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

Camera overview_of(const LitMesh& mesh, Isa isa, Threads& threads) {
  const Room whole(bounds_of(mesh), mesh.up);
  Camera best = whole.seen_from(0, 0, aspect);
  if (mesh.faces.empty()) return best;

  const Bounds core = core_of(mesh.positions);
  const Room room(core, mesh.up);
  std::vector<Camera> cameras;
  add_views_from_outside(whole, cameras);
  if (length(room.half_size) < 0.7 * length(whole.half_size)) add_views_from_outside(room, cameras);
  const std::size_t from_outside = cameras.size();
  add_views_from_inside(room, cameras);

  const ViewRater rater(mesh, core, isa);
  std::vector<double> scores(cameras.size());
  threads.run(static_cast<int>(cameras.size()), [&](int view, int /*thread*/) {
    const bool is_inside = std::cmp_greater_equal(view, from_outside);
    if (!is_inside || rater.is_indoors(cameras[view].position))
      scores[view] = rater.score(cameras[view]) * (is_inside ? 0.8 : 1);
  });
  double best_score = 0;
  for (std::size_t view = 0; view < cameras.size(); ++view) {
    // The margin settles near ties in favour of the plainer views, which come first.
    if (scores[view] <= 1.02 * best_score) continue;
    best = cameras[view];
    best_score = scores[view];
  }
  return best;
}

}  // namespace tessarun::scene

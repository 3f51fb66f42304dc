// Triangulates a polygon by ear clipping (Meisters, 1975), in the plane of its Newell normal. The
// ear with the shortest diagonal goes first, which keeps the triangles compact and the search for
// corners inside them local. Only corners that are not convex can block an ear, and those are kept
// sorted along both axes. All tests allow for the rounding of the coordinates.
//
// Invariant: the triangles so far and the remaining ring cover a simple polygon once.

#include "common/scene/files/polygon.hpp"

#include <algorithm>
#include <limits>
#include <queue>
#include <tuple>

namespace tessarun::scene {
namespace {

/// Newell's normal, taken about the first corner to keep the digits of far-off polygons.
Vector span_of(std::span<const Vector> corners) {
  Vector span;
  for (std::size_t index = 2; index < corners.size(); ++index) {
    span += cross(corners[index - 1] - corners[0], corners[index] - corners[0]);
  }
  return span;
}

class EarClipper {
 public:
  EarClipper(std::span<const Vector> corners, Vector normal)
      : noise_(rounding_error_of(corners)), remaining_(corners.size()) {
    const Vector across = tangent_of(normal);
    const Vector up = cross(normal, across);
    for (std::size_t index = 0; index < remaining_; ++index) {
      const Vector offset = corners[index] - corners[0];
      ring_.push_back({.point = {dot(offset, across), dot(offset, up), 0},
                       .previous = (index + remaining_ - 1) % remaining_,
                       .next = (index + 1) % remaining_});
    }
    for (std::size_t index = 0; index < ring_.size(); ++index) drop_spikes_at(index);
    sort_obstacles();
  }

  Triangulation run() {
    // In a simple polygon a cut only changes its two neighbours, so one sweep does it. The others
    // are for polygons that touch themselves.
    constexpr int careful_sweeps = 8;
    for (int count = 0; count < careful_sweeps && remaining_ > 2; ++count) sweep();
    if (remaining_ > 2) {
      const std::size_t careful_count = result_.triangles.size();
      obstacles_ = {};
      sweep();
      result_.crosses_itself = remaining_ > 2 || result_.triangles.size() > careful_count;
    }
    return std::move(result_);
  }

 private:
  struct Corner {
    Vector point;  ///< In the polygon's plane.
    std::size_t previous = 0;
    std::size_t next = 0;
    bool removed = false;
  };

  struct Candidate {
    bool is_sliver = false;
    double diagonal = 0;
    std::size_t previous = 0;
    std::size_t tip = 0;
    std::size_t next = 0;

    bool operator<(const Candidate& other) const {
      return std::tie(is_sliver, diagonal, previous) >
             std::tie(other.is_sliver, other.diagonal, other.previous);
    }
  };

  [[nodiscard]] Vector at(std::size_t index) const { return ring_[index].point; }
  [[nodiscard]] bool coincide(Vector a, Vector b) const { return length(a - b) <= noise_; }

  /// 1 for a turn to the left, -1 to the right, and 0 for none beyond rounding.
  [[nodiscard]] int turn(Vector a, Vector b, Vector c) const {
    const double area = cross(b - a, c - a).z;
    if (std::abs(area) <= noise_ * (length(b - a) + length(c - a))) return 0;
    return area > 0 ? 1 : -1;
  }

  [[nodiscard]] int turn_at(std::size_t index) const {
    return turn(at(ring_[index].previous), at(index), at(ring_[index].next));
  }

  /// A repeated point, or the end of a line that doubles back.
  [[nodiscard]] bool is_spike(std::size_t index) const {
    const Vector before = at(ring_[index].previous);
    const Vector after = at(ring_[index].next);
    return coincide(before, at(index)) || coincide(after, at(index)) ||
           (turn_at(index) == 0 && dot(before - at(index), after - at(index)) > 0);
  }

  void remove(std::size_t index) {
    Corner& corner = ring_[index];
    corner.removed = true;
    ring_[corner.previous].next = corner.next;
    ring_[corner.next].previous = corner.previous;
    --remaining_;
  }

  /// Also offers the corners that are left on either side as ears.
  void drop_spikes_at(std::size_t start) {
    for (std::vector<std::size_t> pending{start}; !pending.empty() && remaining_ > 2;) {
      const std::size_t index = pending.back();
      pending.pop_back();
      if (ring_[index].removed) continue;
      if (is_spike(index)) {
        remove(index);
        pending.insert(pending.end(), {ring_[index].previous, ring_[index].next});
      } else {
        offer(index);
      }
    }
  }

  void offer(std::size_t tip) {
    constexpr double sliver_height = 1e-4;
    if (ring_[tip].removed || turn_at(tip) <= 0) return;
    const Corner& corner = ring_[tip];
    const Vector diagonal = at(corner.next) - at(corner.previous);
    const double area = cross(corner.point - at(corner.previous), diagonal).z;
    candidates_.push({.is_sliver = area < sliver_height * dot(diagonal, diagonal),
                      .diagonal = length(diagonal),
                      .previous = corner.previous,
                      .tip = tip,
                      .next = corner.next});
  }

  /// If any corner lies in an ear, then one that is not convex does.
  void sort_obstacles() {
    for (const int axis : {0, 1}) {
      for (std::size_t index = 0; index < ring_.size(); ++index) {
        if (!ring_[index].removed && turn_at(index) <= 0) obstacles_[axis].push_back(index);
      }
      std::ranges::sort(obstacles_[axis], {}, [&](std::size_t index) { return at(index)[axis]; });
    }
  }

  [[nodiscard]] std::span<const std::size_t> obstacles_along(int axis, const Bounds& box) const {
    const auto place = [&](std::size_t index) { return at(index)[axis]; };
    return {std::ranges::lower_bound(obstacles_[axis], box.low[axis] - noise_, {}, place),
            std::ranges::upper_bound(obstacles_[axis], box.high[axis] + noise_, {}, place)};
  }

  [[nodiscard]] bool blocks(std::size_t index, Vector a, Vector b, Vector c) const {
    const Corner& corner = ring_[index];
    if (corner.removed || coincide(corner.point, a) || coincide(corner.point, c)) return false;
    if (coincide(corner.point, b)) {
      // The other side of a keyhole is no obstacle, unless the ear is a bend in its slit.
      return coincide(at(corner.previous), c) && coincide(at(corner.next), a);
    }
    return turn(a, b, corner.point) >= 0 && turn(b, c, corner.point) >= 0 &&
           turn(c, a, corner.point) >= 0;
  }

  [[nodiscard]] bool is_ear(const Candidate& ear) const {
    const Corner& tip = ring_[ear.tip];
    if (tip.removed || tip.previous != ear.previous || tip.next != ear.next) return false;
    const Bounds box = bounds_of(std::array{at(ear.previous), tip.point, at(ear.next)});
    const auto by_x = obstacles_along(0, box);
    const auto by_y = obstacles_along(1, box);
    const int other_axis = by_x.size() < by_y.size() ? 1 : 0;
    return std::ranges::none_of(other_axis == 1 ? by_x : by_y, [&](std::size_t index) {
      const double place = at(index)[other_axis];
      return place >= box.low[other_axis] - noise_ && place <= box.high[other_axis] + noise_ &&
             blocks(index, at(ear.previous), tip.point, at(ear.next));
    });
  }

  void sweep() {
    candidates_ = {};
    for (std::size_t index = 0; index < ring_.size(); ++index) offer(index);
    while (!candidates_.empty() && remaining_ > 2) {
      const Candidate ear = candidates_.top();
      candidates_.pop();
      if (!is_ear(ear)) continue;
      result_.triangles.push_back({ear.previous, ear.tip, ear.next});
      remove(ear.tip);
      drop_spikes_at(ear.previous);
      drop_spikes_at(ear.next);
    }
  }

  double noise_;
  std::size_t remaining_;
  std::vector<Corner> ring_;
  std::array<std::vector<std::size_t>, 2> obstacles_;  ///< Sorted by x, and by y.
  std::priority_queue<Candidate> candidates_;
  Triangulation result_;
};

}  // namespace

double rounding_error_of(std::span<const Vector> points) {
  double reach = 0;
  for (const Vector point : points) reach = std::max(reach, largest(highest_of(point, -point)));
  return 16 * std::numeric_limits<double>::epsilon() * reach;
}

Triangulation triangulate(std::span<const Vector> corners) {
  const Vector span = span_of(corners);
  if (length(span) == 0) return {};
  if (corners.size() == 3) return {.triangles = {{0, 1, 2}}};
  return EarClipper(corners, unit(span)).run();
}

}  // namespace tessarun::scene

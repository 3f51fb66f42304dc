#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "common/io/bytes.hpp"
#include "common/radiosity/problem.hpp"

namespace tessarun::radiosity {

using PointId = std::uint32_t;

/// The corners of all elements, and which of them lie inside which edges. Neighbours divide an edge
/// independently; this is how each finds the other's points.
class Points {
 public:
  struct Division {
    PointId from;
    PointId to;
    PointId inner;
  };

  [[nodiscard]] Vector operator[](PointId point) const { return positions_[point]; }
  [[nodiscard]] std::size_t size() const { return positions_.size(); }

  void prefetch(PointId point) const {
    __builtin_prefetch(&positions_[point]);
    __builtin_prefetch(&latest_from_[point]);
  }

  /// In the order in which they were made.
  [[nodiscard]] const std::vector<Division>& divisions() const { return divisions_; }

  void reserve(std::size_t points);
  PointId add(Vector position);

  /// A point of the edge within `slack` of `fraction`: one that is there already, or a new one.
  PointId on_edge(PointId from, PointId to, double fraction, double slack);

  /// Some point inside the edge. Asking again for the two parts finds the others.
  [[nodiscard]] std::optional<PointId> inside(PointId from, PointId to) const;

 private:
  template <class>
  friend struct tessarun::StoredLayout;

  static constexpr std::uint32_t none = UINT32_MAX;

  void note(Division division);
  /// Makes the chains below, which are not stored.
  void chain_divisions();

  std::vector<Vector> positions_;
  std::vector<Division> divisions_;
  // The divisions, chained by their later end. That has few edges, since a point that many faces
  // share is older than most of its neighbours.
  std::vector<std::uint32_t> latest_from_;  ///< By point.
  std::vector<std::uint32_t> earlier_;      ///< By division.
};

}  // namespace tessarun::radiosity

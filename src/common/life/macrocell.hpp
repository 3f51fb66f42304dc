#pragma once

#include <array>
#include <vector>

#include "common/life/pieces.hpp"

namespace tessarun::life {

/// A pattern as Golly's macrocell files hold it: a quadtree's nodes, children first, with the root
/// last. The root's south-east child starts at (0, 1).
struct Macrocell {
  static constexpr std::uint32_t square_level = 3;
  static constexpr std::uint32_t highest_level = 62;

  /// A square of 2^level cells a side.
  struct Node {
    std::uint32_t level = 0;
    /// NW, NE, SW and SE, where 0 is empty. Up to the `square_level`, the halves of cells()
    /// instead.
    std::array<std::uint32_t, 4> parts{};

    [[nodiscard]] static Node square(std::uint32_t level, std::uint64_t cells) {
      return {level, {static_cast<std::uint32_t>(cells), static_cast<std::uint32_t>(cells >> 32)}};
    }
    /// Cell (x, y) is bit 8y + x.
    [[nodiscard]] std::uint64_t cells() const { return std::uint64_t{parts[1]} << 32 | parts[0]; }
  };

  struct Measures {
    Box live;
    double population = 0;
    double patches = 0;  ///< The nodes of 32 cells a side that expanding it would give.
  };

  std::vector<Node> nodes;  ///< Numbered from 1.

  /// Whether each child is an earlier node, one level down. The rest requires that.
  [[nodiscard]] bool is_sound() const;
  [[nodiscard]] Measures measure() const;
  /// In no order.
  void for_each_run(const RunSink& sink) const;
};

}  // namespace tessarun::life

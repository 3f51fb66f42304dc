#pragma once

#include <optional>

#include "common/life/geometry.hpp"

namespace tessarun::life {

/// The most generations between two exchanges of halos.
inline constexpr int max_depth = 64;

enum class Decomposition : std::uint8_t { automatic, strips, blocks };

/// A frame cut into a grid of blocks, one for each rank, row by row. With one column they are
/// strips, and the last may be empty. Columns are cut between words of 64 cells.
struct Partition {
  Box frame;
  int columns = 1;
  int rows = 1;

  /// The cheapest that `decomposition` allows, with halos up to that depth. That is strips if the
  /// frame is too narrow for blocks.
  [[nodiscard]] static Partition of(const Box& frame, int ranks, Decomposition decomposition,
                                    int deepest);

  [[nodiscard]] Box box_of(int rank) const;
  /// The rows of blocks that have cells.
  [[nodiscard]] int filled_rows() const {
    return static_cast<int>(std::min<Coord>(rows, frame.y.size()));
  }
  [[nodiscard]] bool has_remote_halos() const { return columns * filled_rows() > 1; }

  /// The rank one step across or down, if there is one.
  [[nodiscard]] std::optional<int> neighbour(int rank, int across, int down,
                                             const Grid& grid) const;
};

}  // namespace tessarun::life

#pragma once

#include <limits>

#include "common/life/strip.hpp"

namespace tessarun::life {

enum class Method : std::uint8_t { tuned, reference };
enum class Threading : std::uint8_t { threads, openmp };

/// How a board is kept and computed. The same on every rank.
///
/// Its frame is the part of the grid that has memory. On an infinite axis that follows the pattern.
struct Setup {
  Rule rule;
  Grid grid;
  Method method = Method::tuned;
  Threading threading = Threading::threads;
  int wanted_depth = 0;                                                 ///< 0 chooses it.
  double memory_limit_bytes = std::numeric_limits<double>::infinity();  ///< For each rank.
  int ranks = 1;
  // Those of rank 0, by which all ranks choose the same depth.
  Isa isa = Isa::portable;
  int threads = 1;

  [[nodiscard]] Box frame_around(const Box& live) const;

  /// Whether `frame` has room for whatever may grow from `live` in two time blocks.
  [[nodiscard]] bool has_room(const Box& frame, const Box& live) const;

  /// Those that own rows. Any others are the last ones.
  [[nodiscard]] int owners(const Box& frame) const {
    return static_cast<int>(std::min<Coord>(ranks, frame.y.size()));
  }
  [[nodiscard]] Range rows_of(int rank, const Box& frame) const {
    return frame.y.part(rank, ranks);
  }

  /// A halo comes from one neighbour, so it is no deeper than the thinnest strip. It must also fit
  /// the memory.
  [[nodiscard]] int deepest_halo(const Box& frame) const;
  [[nodiscard]] int depth_on(const Box& frame) const;
  /// How many time blocks the ranks may run between two agreements on whether to go on.
  [[nodiscard]] int blocks_per_tally(const Box& frame, int depth) const;
  /// Whether a time block may take long enough to delay a stop.
  [[nodiscard]] bool has_slow_blocks(const Box& frame) const;

  /// The most that one rank needs for cells.
  [[nodiscard]] double bytes_per_rank(const Box& frame, int depth = 1) const;

  void serialize(auto& archive, unsigned /*version*/) {
    archive& rule& grid& method& threading& wanted_depth& memory_limit_bytes& ranks& isa& threads;
  }
};

}  // namespace tessarun::life

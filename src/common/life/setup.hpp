#pragma once

#include <limits>

#include "common/life/strip.hpp"
#include "common/system/threads.hpp"

namespace tessarun::life {

enum class Method : std::uint8_t { tuned, reference };

enum class EngineKind : std::uint8_t { dense, tiles, hash };

[[nodiscard]] std::string_view name_of(EngineKind kind);

/// How a board is kept and computed. The same on every rank.
///
/// Frames, partitions and halos are the dense engine's. Its frame is the part of the grid that has
/// memory. On an infinite axis that follows the pattern.
struct Setup {
  Rule rule;
  Grid grid;
  bool is_b0_literal = false;  ///< The cells are the true ones, which only `dense` can hold.
  Method method = Method::tuned;
  Threading threading = Threading::threads;
  Decomposition decomposition = Decomposition::automatic;
  double slice_updates = 2e10;    ///< For each thread: about a seventh of a second.
  double least_band_tiles = 400;  ///< Fewer awake tiles are not worth another thread.
  int wanted_depth = 0;           ///< 0 chooses it.
  double memory_limit_bytes = std::numeric_limits<double>::infinity();  ///< For each rank.
  int ranks = 1;
  // Those of rank 0, by which all ranks choose the same depth.
  Isa isa = Isa::portable;
  int threads = 1;

  /// The first is for the step from `generation`.
  [[nodiscard]] RulePair rules_from(std::uint64_t generation) const;

  /// The dense engine runs a twisted grid as a larger one with dead edges; see Seams.
  [[nodiscard]] Setup untwisted() const;

  /// Whether the memory has room for about this many squares of 32 cells a side, within `live`.
  [[nodiscard]] bool has_memory_for(EngineKind engine, const Box& live, double patches) const {
    return bytes_for(engine, live, patches) <= memory_limit_bytes;
  }
  [[nodiscard]] double bytes_for(EngineKind engine, const Box& live, double patches) const;

  [[nodiscard]] Box frame_around(const Box& live) const;

  /// Whether `frame` has room for whatever may grow from `live` in two time blocks.
  [[nodiscard]] bool has_room(const Box& frame, const Box& live) const;

  [[nodiscard]] Partition partition_of(const Box& frame) const {
    return Partition::of(frame, ranks,
                         method == Method::tuned ? decomposition : Decomposition::strips,
                         wanted_depth > 0 ? wanted_depth : max_depth);
  }

  /// A halo comes from one neighbour, so it is no deeper than the thinnest strip. It must also fit
  /// the memory.
  [[nodiscard]] int deepest_halo(const Partition& partition) const;
  [[nodiscard]] int depth_on(const Partition& partition) const;
  /// How many time blocks the ranks may run between two agreements on whether to go on.
  [[nodiscard]] int blocks_per_tally(const Partition& partition, int depth) const;
  /// A time block that would delay a stop is computed in slices, with an agreement after each.
  [[nodiscard]] int slices_per_block(const Partition& partition, int depth) const;

  /// The most that one rank needs for cells.
  [[nodiscard]] double bytes_per_rank(const Partition& partition, int depth = 1) const;

  void serialize(auto& archive, unsigned /*version*/) {
    archive& rule& grid& method& threading& wanted_depth& memory_limit_bytes& ranks& isa& threads;
    archive& decomposition& slice_updates& is_b0_literal& least_band_tiles;
  }
};

}  // namespace tessarun::life

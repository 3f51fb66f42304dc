// The vector code of the sparse engines: tiles side by side in the lanes, and HashLife's leaves.
#pragma once

#include <array>
#include <cstdint>

#include "common/life/circuit/sweep.hpp"

namespace tessarun::life {

// A tile is computed in a window of 32 cells a side, whose edge goes stale by one each generation.
inline constexpr int tile_side = 24;
inline constexpr int tile_generations = 4;

/// Tile 0 stands for every one that is missing, and stays empty.
using TileId = std::uint32_t;

enum Direction : std::uint8_t {
  north,
  south,
  west,
  east,
  north_west,
  north_east,
  south_west,
  south_east
};
inline constexpr int directions = 8;

/// A bit for each Direction whose neighbour's window has changed, and then one for the tile's own.
using Changes = std::uint32_t;
inline constexpr Changes own_change = 1U << directions;

/// The bits of a window's row that are the tile's own.
inline constexpr std::uint32_t tile_columns = ((1U << tile_side) - 1) << tile_generations;

/// Its cells lie where they do in the window, so that two vectors load it.
struct alignas(128) Tile {
  std::array<TileId, 4> sides;
  std::array<std::uint32_t, tile_side> rows;
  std::array<TileId, 4> corners;

  [[nodiscard]] TileId& neighbour(int direction) {
    return direction < 4 ? sides[direction] : corners[direction - 4];
  }
};

using TileCounts = std::array<std::uint16_t, tile_generations>;

struct alignas(128) TileResult {
  Changes changes;
  std::uint32_t unused;
  TileCounts counts;  ///< The population after each generation, if it was asked for.
  std::array<std::uint32_t, tile_side> rows;
};

/// The columns and rows of a window that may change.
struct WindowMask {
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
};

/// The kernel may go this far past the end of a job's ids, which must be 0 there, and of its
/// results.
inline constexpr int tile_overrun = 32;

struct TileJob {
  const Tile* tiles = nullptr;
  const TileId* ids = nullptr;
  std::size_t count = 0;
  const WindowMask* masks = nullptr;  ///< For each id, or null.
  TileResult* results = nullptr;      ///< Likewise.
  circuit::SweepPair sweeps{};        ///< The first is for the first generation.
  int generations = tile_generations;
  bool counts = false;
};

inline constexpr int leaf_level = 5;
inline constexpr int leaf_side = 1 << leaf_level;
using LeafRows = std::array<std::uint32_t, leaf_side>;

/// For each byte, the places of its set bits, a byte each.
inline constexpr std::array<std::uint64_t, 256> set_bit_places = [] {
  std::array<std::uint64_t, 256> places{};
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    for (int bit = 7; bit >= 0; --bit) {
      if ((byte >> bit & 1) != 0) places[byte] = places[byte] << 8 | bit;
    }
  }
  return places;
}();

struct SparseKernel {
  circuit::SweepShape tile_shape;
  circuit::SweepShape leaf_shape;
  void (*step_tiles)(const TileJob& job) = nullptr;
  /// Copies results to their tiles. Lists each tile that they affect, as often as it is, and
  /// returns the list's end. That needs room for nine ids a tile.
  TileId* (*store_tiles)(Tile* tiles, const TileId* ids, const TileResult* results,
                         std::size_t count, TileId* affected) = nullptr;
  /// The middle of four leaves, NW, NE, SW and SE, after up to 16 generations.
  void (*step_leaves)(const std::array<const LeafRows*, 4>& leaves, int generations,
                      const circuit::SweepPair& sweeps, LeafRows& middle) = nullptr;
};

[[nodiscard]] SparseKernel portable_sparse_kernel();
[[nodiscard]] SparseKernel avx2_sparse_kernel();
[[nodiscard]] SparseKernel avx512_sparse_kernel();

[[nodiscard]] inline SparseKernel sparse_kernel([[maybe_unused]] Isa isa) {
#ifdef __x86_64__
  if (isa == Isa::avx512) return avx512_sparse_kernel();
  if (isa == Isa::avx2) return avx2_sparse_kernel();
#endif
  return portable_sparse_kernel();
}

}  // namespace tessarun::life

#pragma once

// SparseKernel::step_tiles over any `Lanes`. Include this inside a target region, after kernel.hpp.
//
// Each tile's window is put together from its own rows and its neighbours'. Transposes then give
// each tile a lane and each row a vector, so that the rows above and below are other vectors and a
// generation is one Sweep. Bits that a shift carries into the next lane land in the stale edge.

#include <utility>

#include "common/life/sparse/kernel.hpp"
#ifdef __x86_64__
#include "common/system/isa_targets.hpp"
#endif

namespace tessarun::life {

template <class Lanes>
class TileLanes {
 public:
  static void step(const TileJob& job) {
    for (std::size_t first = 0; first < job.count; first += lanes) step_batch(job, first);
  }

  // Branches on the changes would be mispredicted half of the time, so the list is written
  // regardless, and only its length depends on them.
  static TileId* store(Tile* tiles, const TileId* ids, const TileResult* results, std::size_t count,
                       TileId* affected) {
    for (std::size_t index = 0; index < count; ++index) {
      __builtin_prefetch(&tiles[ids[index + 8]].sides);
      __builtin_prefetch(&tiles[ids[index + 8]].corners);
      Tile& tile = tiles[ids[index]];
      const Changes changes = results[index].changes;
      *affected = ids[index];
      affected = list_neighbours(tile, changes % own_change, affected + changes / own_change);
      tile.rows = results[index].rows;
    }
    return affected;
  }

 private:
  using Vector = typename Lanes::Rows;

  static constexpr int lanes = sizeof(Vector) / 4;
  static constexpr int vectors = 32 / lanes;
  static constexpr int edge = tile_generations;

  [[gnu::always_inline]] static TileId* list_neighbours(Tile& tile, Changes wanted, TileId* list) {
#ifdef __x86_64__
    if constexpr (Lanes::isa != Isa::portable) {
      const __m256i all = _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(&tile.corners),
                                              reinterpret_cast<const __m128i*>(&tile.sides));
      const __m128i places = _mm_loadu_si64(&set_bit_places[wanted]);
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(list),
                          _mm256_permutevar8x32_epi32(all, _mm256_cvtepu8_epi32(places)));
      return list + __builtin_popcount(wanted);
    }
#endif
#pragma GCC unroll 8
    for (int direction = 0; direction < directions; ++direction) {
      *list = tile.neighbour(direction);
      list += wanted >> direction & 1;
    }
    return list;
  }

  /// Lane i of the result is lane `Pick(i)` of the two, end to end.
  template <auto Pick>
  [[gnu::always_inline]] static Vector pick(Vector a, Vector b) {
    return pick<Pick>(a, b, std::make_integer_sequence<int, lanes>{});
  }
  template <auto Pick, int... Lane>
  [[gnu::always_inline]] static Vector pick(Vector a, Vector b,
                                            std::integer_sequence<int, Lane...> /*all*/) {
    return __builtin_shufflevector(a, b, std::integral_constant<int, Pick(Lane)>::value...);
  }

  /// Of each 2 * Group lanes of the two, interleaves the first or second half in runs of `Run`.
  template <int Run, int Group, int Half>
  static constexpr int zipped(int lane) {
    const int within = lane % (2 * Group);
    return lane - within + Half * Group + within / (2 * Run) * Run + within % Run +
           within / Run % 2 * lanes;
  }

  template <int Run, int Group>
  [[gnu::always_inline]] static void zip(Vector (&rows)[lanes]) {
#pragma GCC unroll 16
    for (int row = 0; row < lanes; ++row) {
      if ((row & Run) != 0) continue;
      const Vector first = rows[row];
      rows[row] = pick<zipped<Run, Group, 0>>(first, rows[row + Run]);
      rows[row + Run] = pick<zipped<Run, Group, 1>>(first, rows[row + Run]);
    }
  }

  /// Makes lane j of vector i lane i of vector j. It is not inlined, so that the code of a batch
  /// fits the cache of decoded instructions.
  template <int FromStride, int ToStride>
  [[gnu::noinline]] static void transpose(const Vector* from, Vector* to) {
    Vector rows[lanes];
#pragma GCC unroll 16
    for (int row = 0; row < lanes; ++row) rows[row] = from[row * FromStride];
    zip<1, 2>(rows);
    zip<2, 2>(rows);
    if constexpr (lanes > 4) zip<4, 4>(rows);
    if constexpr (lanes > 8) zip<8, 8>(rows);
#pragma GCC unroll 16
    for (int row = 0; row < lanes; ++row)
      to[row * ToStride] = rows[(row & ~3) | (row & 1) << 1 | (row >> 1 & 1)];
  }

  /// A vector of the rows of a window that a column of three tiles gives.
  [[gnu::always_inline]] static Vector column(const Tile* tiles, TileId above, TileId middle,
                                              TileId below, int part) {
    Vector rows;
    __builtin_memcpy(&rows, reinterpret_cast<const char*>(tiles + middle) + part * sizeof rows,
                     sizeof rows);
    if (part == 0) rows = Lanes::with_first_four(rows, tiles[above].rows.data() + tile_side - edge);
    if (part == vectors - 1) rows = Lanes::with_last_four(rows, tiles[below].rows.data());
    return rows;
  }

  /// The next batch's tiles are fetched meanwhile.
  [[gnu::always_inline]] static void load(const Tile* tiles, const TileId* ids, Vector* window) {
    Vector by_tile[lanes][vectors];
#pragma GCC unroll 1
    for (int lane = 0; lane < lanes; ++lane) {
      __builtin_prefetch(&tiles[ids[lanes + lane]].sides);
      __builtin_prefetch(&tiles[ids[lanes + lane]].corners);
      const TileId own = ids[lane];
      const auto [above, below, left, right] = tiles[own].sides;
      const auto [above_left, above_right, below_left, below_right] = tiles[own].corners;
#pragma GCC unroll 8
      for (int part = 0; part < vectors; ++part) {
        by_tile[lane][part] = column(tiles, above_left, left, below_left, part) >> tile_side |
                              column(tiles, above, own, below, part) |
                              column(tiles, above_right, right, below_right, part) << tile_side;
      }
    }
    for (int part = 0; part < vectors; ++part)
      transpose<vectors, 1>(&by_tile[0][part], window + part * lanes);
  }

  /// Also clears the stale edges of those rows.
  [[gnu::always_inline]] static Vector differences(const Vector* before, Vector* after, int first,
                                                   int end) {
    Vector any{};
#pragma GCC unroll 4
    for (int row = first; row < end; ++row) {
      any |= before[row] ^ after[row];
      after[row] &= tile_columns;
    }
    return any & tile_columns;
  }

  [[gnu::always_inline]] static Vector flag(Vector bits, int direction) {
    return bits != 0 ? Vector{} + (1U << direction) : Vector{};
  }

  [[gnu::always_inline]] static Vector changes(const Vector* before, Vector* after) {
    constexpr std::uint32_t left = 15U << edge;
    constexpr std::uint32_t right = 15U << tile_side;
    const Vector top = differences(before, after, edge, 2 * edge);
    const Vector bottom = differences(before, after, tile_side, tile_side + edge);
    const Vector all = top | bottom | differences(before, after, 2 * edge, tile_side);
    return flag(top, north) | flag(bottom, south) | flag(all & left, west) |
           flag(all & right, east) | flag(top & left, north_west) | flag(top & right, north_east) |
           flag(bottom & left, south_west) | flag(bottom & right, south_east) |
           flag(all, directions);
  }

  [[gnu::always_inline]] static Vector carry_of(Vector& bit, Vector a, Vector b) {
    const Vector odd = a ^ b;
    const Vector carry = (a & b) | (odd & bit);
    bit ^= odd;
    return carry;
  }

  /// Without the outermost nibbles, which are the stale edges.
  [[gnu::always_inline]] static Vector bytes_of(Vector nibbles) {
    return (nibbles & 0x0f0f0f00) + (nibbles >> 4 & 0x000f0f0f);
  }

  /// Adds eight rows to the three bits of a sum, and returns its carry.
  [[gnu::always_inline]] static Vector add_rows(const Vector* rows, Vector (&sum)[3]) {
    Vector fours[2];
#pragma GCC unroll 2
    for (int half = 0; half < 2; ++half, rows += 4) {
      const Vector twos = carry_of(sum[0], rows[0], rows[1]);
      fours[half] = carry_of(sum[1], twos, carry_of(sum[0], rows[2], rows[3]));
    }
    return carry_of(sum[2], fours[0], fours[1]);
  }

  [[gnu::always_inline]] static Vector nibble_counts(Vector bits) {
    bits -= bits >> 1 & 0x55555555;
    return (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  }

  /// Carry-save adders leave few words whose bits must be counted (Harley and Seal).
  static Vector population(const Vector* window) {
    Vector sum[3] = {};
    Vector eights{};
#pragma GCC unroll 3
    for (int row = edge; row < edge + tile_side; row += 8)
      eights += nibble_counts(add_rows(window + row, sum));
    const Vector ones = nibble_counts(sum[0]) + 2 * nibble_counts(sum[1]);
    const Vector fours = nibble_counts(sum[2]);
    const Vector bytes = bytes_of(ones) + 4 * bytes_of(fours) + 8 * bytes_of(eights);
    const Vector halves = (bytes & 0x00ff00ff) + (bytes >> 8 & 0x00ff00ff);
    return (halves + (halves >> 16)) & 0xffff;
  }

  static void hold_walls(const WindowMask* masks, const Vector* from, Vector* to) {
    Vector columns{};
    Vector rows{};
    for (int lane = 0; lane < lanes; ++lane) {
      columns[lane] = masks[lane].columns;
      rows[lane] = masks[lane].rows;
    }
    for (int row = 1; row < 31; ++row)
      to[row] = from[row] ^ ((from[row] ^ to[row]) & columns & -(rows >> row & 1));
  }

  static void step_batch(const TileJob& job, std::size_t first) {
    Vector windows[3][32];
    load(job.tiles, job.ids + first, windows[0]);
    Vector counts[2] = {};
    Vector* now = windows[0];
    for (int done = 0; done < job.generations; ++done) {
      Vector* const next = windows[1 + done % 2];
      (*job.sweeps[done % 2])(now + done + 1, next + done + 1, 30 - 2 * done);
      if (job.masks != nullptr) hold_walls(job.masks + first, now, next);
      if (job.counts) counts[done / 2] |= population(next) << 16 * (done % 2);
      now = next;
    }
    now[0] = changes(windows[0], now);
    now[2] = counts[0];
    now[3] = counts[1];
    for (int part = 0; part * lanes < edge + tile_side; ++part)
      transpose<1, vectors>(now + part * lanes,
                            reinterpret_cast<Vector*>(job.results + first) + part);
  }
};

}  // namespace tessarun::life

#pragma once

// SparseKernel::step_leaves over any `Lanes`. Include this inside a target region, after
// kernel.hpp.
//
// The 64 rows of 64 cells fill n vectors, and row r is in vector r % n. The rows above and below
// are then the same lane of the adjacent vectors, and a generation is one Sweep. The vectors before
// the first and after the last are the last and the first again, moved by a lane.

#include <utility>

#include "common/life/sparse/tile_lanes.hpp"

namespace tessarun::life {

template <class Lanes>
class LeafLanes {
 public:
  static SparseKernel kernel() {
    constexpr int bytes = sizeof(Vector);
    return {{Lanes::isa, bytes, true},
            {Lanes::isa, bytes, true, 8},
            TileLanes<Lanes>::step,
            TileLanes<Lanes>::store,
            step};
  }

 private:
  using Vector = typename Lanes::Words;

  static constexpr int lanes = sizeof(Vector) / 8;
  static constexpr int vectors = 64 / lanes;

  template <int By, int... Lane>
  [[gnu::always_inline]] static Vector rotated(Vector words,
                                               std::integer_sequence<int, Lane...> /*all*/) {
    return __builtin_shufflevector(words, words, (Lane + By) % lanes...);
  }

  /// Of each pair of runs of `Run` lanes, takes the first or the second from both.
  template <int Run, int Half, int... Lane>
  [[gnu::always_inline]] static Vector crossed(Vector a, Vector b,
                                               std::integer_sequence<int, Lane...> /*all*/) {
    return __builtin_shufflevector(a, b,
                                   ((Lane & ~Run) + Half * Run + (Lane / Run % 2) * lanes)...);
  }

  template <int Run = 1>
  [[gnu::always_inline]] static void transpose(Vector (&words)[lanes]) {
#pragma GCC unroll 8
    for (int index = 0; index < lanes; ++index) {
      if ((index & Run) != 0) continue;
      const Vector first = words[index];
      words[index] = crossed<Run, 0>(first, words[index + Run], all_lanes);
      words[index + Run] = crossed<Run, 1>(first, words[index + Run], all_lanes);
    }
    if constexpr (2 * Run < lanes) transpose<2 * Run>(words);
  }

  static constexpr std::make_integer_sequence<int, lanes> all_lanes{};

  static void step(const std::array<const LeafRows*, 4>& leaves, int generations,
                   const circuit::SweepPair& sweeps, LeafRows& middle) {
    Vector boards[2][vectors + 2];
    Vector* now = boards[0] + 1;
    Vector* next = boards[1] + 1;
    for (int first = 0; first < vectors; first += lanes) {
      Vector words[lanes];
#pragma GCC unroll 8
      for (int lane = 0; lane < lanes; ++lane) {
        const int row = lane * vectors % leaf_side + first;
        const int half = lane * vectors / leaf_side * 2;
        words[lane] = Lanes::widened(leaves[half]->data() + row) |
                      Lanes::widened(leaves[half + 1]->data() + row) << 32;
      }
      transpose(words);
#pragma GCC unroll 8
      for (int lane = 0; lane < lanes; ++lane) now[first + lane] = words[lane];
    }
    for (int done = 0; done < generations; ++done) {
      now[-1] = rotated<lanes - 1>(now[vectors - 1], all_lanes);
      now[vectors] = rotated<1>(now[0], all_lanes);
      (*sweeps[done % 2])(now, next, vectors);
      std::swap(now, next);
    }
#pragma GCC unroll 32
    for (int row = 16; row < 48; ++row)
      middle[row - 16] = static_cast<std::uint32_t>(now[row % vectors][row / vectors] >> 16);
  }
};

}  // namespace tessarun::life

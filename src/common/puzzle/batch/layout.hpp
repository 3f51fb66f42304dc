#pragma once

// The data of the batched search.
//
// A state is a node with children left to try, as a few 32-bit words:
//
//   border words    a counter for each kind of corner or edge piece
//   interior words  the same for interior pieces; the first may be the last border word
//   frontier words  the colours that unfilled cells must match, a field per open row and column
//   candidate words the slots still to try in the next cell, laid out like that cell's counters
//
// A counter's top bit, the kind's slot, is set while a copy is left: k copies start at 2^m + k - 1,
// and a unique piece takes one bit. A cell's candidates are then `fits[north, west] & counters`.
// A slot and those two colours determine the turn, except for a piece with three like sides, which
// fits one pair in two ways. Such a kind has a second counter, kept equal to the first.
//
// Only the pieces that are left at the top of a subtree get counters, which halves the states of a
// large board.
//
// Each depth has a pool of states, stored as one array per word, so that a vector holds the same
// word of consecutive states.

#include <array>
#include <cstdint>

namespace tessarun::puzzle::batch {

using Word = std::uint32_t;
inline constexpr int word_bits = 32;

/// The most states that one step takes from a pool. 128 is slower, and 512 no faster.
inline constexpr int batch_size = 384;
/// From one word's array to the next. It holds two batches and the overhang of a vector store, and
/// is no power of two, which would map all arrays to the same cache sets.
inline constexpr int pool_stride = 2 * batch_size + 48;

/// The words of each sort in a state.
struct Shape {
  int border = 0;
  int interior = 0;
  int frontier = 0;
  int shared = 0;  ///< Of the border words, those that are interior words too.

  [[nodiscard]] constexpr int first_interior() const { return border - shared; }
  [[nodiscard]] constexpr int first_frontier() const { return first_interior() + interior; }
  [[nodiscard]] constexpr int first_candidate() const { return first_frontier() + frontier; }
  [[nodiscard]] constexpr int words() const {
    return first_candidate() + (border > interior ? border : interior);
  }
  constexpr bool operator==(const Shape&) const = default;
};

/// Shapes with a step of their own, which keeps a state in registers. Smallest first.
inline constexpr auto compiled_shapes = std::to_array<Shape>({{1, 1, 1, 1},
                                                              {1, 1, 1},
                                                              {1, 1, 2},
                                                              {1, 2, 1},
                                                              {1, 2, 2, 1},
                                                              {1, 2, 2},
                                                              {1, 2, 3},
                                                              {1, 3, 3},
                                                              {2, 4, 3},
                                                              {2, 7, 4}});
/// No board within the limits needs more.
inline constexpr Shape largest_shape{3, 16, 7};

/// Which slots of one word fit, for cases where the table of all colour pairs outgrows the
/// registers: OR over the turns of `north[turn][colour] & west[turn][colour]`.
struct SideMasks {
  std::array<std::array<Word, 32>, 4> north{};
  std::array<std::array<Word, 32>, 4> west{};
};

/// What fits some cells. A key is `north << colour_bits | west`.
struct FitTable {
  /// [word][key]: the slots that fit.
  Word* fits = nullptr;
  /// [word]: the same, factored. Only for 9 to 32 colours.
  SideMasks* side_masks = nullptr;
};

/// What placing a slot does, in the cells that share one rim pattern. Entries that no fitting slot
/// leads to hold anything.
struct MoveTable {
  /// [slot]: what placing it subtracts from its word.
  Word* take = nullptr;
  /// [slot]: the bytes east, south, west, north, from the lowest, of its preferred turn.
  Word* ring = nullptr;
  /// [slot][key]: both in one look-up. The bytes east and south of the turn that
  /// fits, then `take` as five bits of shift and the bits to shift.
  Word* move = nullptr;
};

inline constexpr int take_shift_bit = 16;
inline constexpr int take_value_bit = 21;

[[nodiscard]] constexpr bool has_side_masks(int colour_bits) {
  return colour_bits == 4 || colour_bits == 5;
}

/// Keys per word in FitTable::fits. Never under 64, so that vector loads stay inside the table.
[[nodiscard]] constexpr int key_count(int colour_bits) {
  return colour_bits <= 3 ? 64 : 1 << (2 * colour_bits);
}

/// The place of a colour in the frontier words.
struct Field {
  int word = 0;
  int shift = 0;

  bool operator==(const Field&) const = default;
};

/// The cell filled at one depth. Its south and east colours replace its north and west ones.
/// The rim is colour 0, so a finished row or column leaves a clean field to the next one.
struct Cell {
  MoveTable moves;
  FitTable fitting;
  bool interior = false;
  Field north;
  Field west;
};

struct Level {
  Shape shape;
  int colour_bits = 0;
  Cell cell;
  Cell next_cell;
};

struct PoolSizes {
  int parents;
  int children;
};

/// Tries one candidate of each state from `first` to the top of the pool `parents`. States with
/// more candidates stay; children that have any join the pool `children`. Returns the new sizes.
using Step = PoolSizes (*)(const Level& level, Word* parents, Word* children, int first,
                           PoolSizes sizes);

[[nodiscard]] Step portable_step(const Level& level);
[[nodiscard]] Step avx2_step(const Level& level);
[[nodiscard]] Step avx512_step(const Level& level);

}  // namespace tessarun::puzzle::batch

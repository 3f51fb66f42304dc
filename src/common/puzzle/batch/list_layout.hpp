#pragma once

// The data of the batched search on wide boards.
//
// The states of layout.hpp cost time by the word, and 200 pieces make 20 words. Here a state is one
// cache line whatever is left, and stays where it is while its candidates are tried. What moves
// through the pools are trials of four bytes, each a link to a state and a candidate from the list
// for that state's pair of colours.

#include <array>
#include <cstdint>

#include "common/puzzle/puzzle.hpp"

namespace tessarun::puzzle::batch {

inline constexpr int trials_per_batch = 128;
/// Trials are written this many at a time, whatever a list's length.
inline constexpr int trials_per_store = 8;

using KindSet = std::uint32_t __attribute__((vector_size(max_cells / 8)));

/// For each kind, the words of the set that holds it alone.
alignas(sizeof(KindSet)) inline constexpr auto lone_kinds = [] {
  std::array<std::array<std::uint32_t, max_cells / 32>, max_cells> sets{};
  for (unsigned kind = 0; kind < max_cells; ++kind) sets[kind][kind / 32] = 1U << kind % 32;
  return sets;
}();

struct alignas(64) ListState {
  KindSet left;
  /// The south colour of each column's last piece, then the east colour of each row's.
  std::array<Colour, 2UL * max_side> open;
};

struct Candidate {
  std::uint8_t kind;
  std::uint8_t word;  ///< Of a KindSet.
  Colour east;
  Colour south;
};

struct Trial {
  std::uint16_t candidate;
  std::uint16_t state;  ///< In bytes, from the start of the pool.
};

struct CandidateRange {
  std::uint16_t first;
  std::uint16_t count;
};

inline constexpr int colours_per_key_row = max_colours + 1;

/// Where the next cell lies, and so which of its two colours the candidate itself gives.
enum class Sequel : std::uint8_t { in_row, in_column, elsewhere };

struct ListLevel {
  const Candidate* candidates = nullptr;
  const CandidateRange* next_ranges = nullptr;  ///< [north][west]
  Sequel sequel = Sequel::elsewhere;
  // Indices into ListState::open.
  int column = 0;
  int row = 0;
  int next_column = 0;
  int next_row = 0;
};

struct ListPool {
  ListState* states;
  Trial* trials;
};

/// Makes the trials of `parents` from `first` to `top`. Each that fits is a node, and if the next
/// cell has candidates it adds a state and their trials to `children`. Returns the nodes.
using ListStep = int (*)(const ListLevel& level, ListPool parents, int first, int top,
                         ListPool children, int& children_top);

[[nodiscard]] ListStep portable_list_step(Sequel sequel);
[[nodiscard]] ListStep avx2_list_step(Sequel sequel);

}  // namespace tessarun::puzzle::batch

#pragma once

// The vector code works on sheets: boards that are exactly eight vectors wide, with no edges.
//
// While a sheet is computed, each row is held as eight planes. Cell x is in plane x % 8, so its
// neighbours are the same bit of the adjacent planes, and the inner loop needs no shifts. Within a
// plane it is bit x / 8 / V of byte x / 8 % V, for vectors of V bytes. The planes that would come
// before the first and after the last are then the last and the first again, read one byte off.
// A ninth vector between those two holds the bytes that such reads run into.

#include <array>
#include <cstdint>

#include "common/life/rule.hpp"
#include "common/system/isa.hpp"

namespace tessarun::life::tuned {

inline constexpr int vectors_per_row = 9;

/// Any rule as a polynomial over GF(2), in the cell and the bits of its 3x3 block's population T.
/// Bit 2t + c is the coefficient of the product of the bits set in t, and of the cell if c.
using RuleTerms = std::uint32_t;

/// With vectors, these have circuits of their own. Bit n is for n neighbours.
inline constexpr std::array<Rule, 8> popular_rules{{
    {0b001001000, 0b000001100},  // HighLife, B36/S23
    {0b111001000, 0b111011000},  // Day & Night, B3678/S34678
    {0b000000100, 0b000000000},  // Seeds, B2/S
    {0b000001000, 0b111111111},  // Life without Death, B3/S012345678
    {0b001001000, 0b000100110},  // 2x2, B36/S125
    {0b111101000, 0b111100000},  // Diamoeba, B35678/S5678
    {0b000001000, 0b000111110},  // Maze, B3/S12345
    {0b101001000, 0b000110100},  // Morley, B368/S245
}};

/// Rows are consecutive and aligned to a vector.
struct SheetKernel {
  int vector_bytes = 0;
  /// The rows that one step should take, so that they and their successors stay in the L1 cache.
  int chunk_rows = 0;
  /// From plain bits in each row's first eight vectors, in place.
  void (*to_planes)(std::uint8_t* rows, int count) = nullptr;
  /// Back again. `any` gets the OR of the plain rows.
  void (*from_planes)(std::uint8_t* rows, int count, std::uint8_t* any) = nullptr;
  /// One generation. Also reads the rows before and after. `masks`, unless it is null, has a row of
  /// planes for each row, in which the cells that keep their state are 0.
  void (*step)(const std::uint8_t* from, std::uint8_t* to, int count,
               const std::uint8_t* const* masks, RuleTerms terms) = nullptr;
  /// The live cells among those that are 1 in the masks. For one chunk at most.
  std::uint64_t (*population)(const std::uint8_t* rows, int count,
                              const std::uint8_t* const* masks) = nullptr;

  [[nodiscard]] int sheet_bytes() const { return 8 * vector_bytes; }
  [[nodiscard]] int row_stride() const { return vectors_per_row * vector_bytes; }
};

[[nodiscard]] RuleTerms terms_of(Rule rule);

[[nodiscard]] SheetKernel sheet_kernel(Isa isa, Rule rule);

/// How fast the CPU does logic of three inputs, against that of two.
enum class Ternary : std::uint8_t { full_rate, half_rate };

[[nodiscard]] SheetKernel portable_kernel(Rule rule);
[[nodiscard]] SheetKernel avx2_kernel(Rule rule);
[[nodiscard]] SheetKernel avx512_kernel(Rule rule, Ternary ternary);

}  // namespace tessarun::life::tuned

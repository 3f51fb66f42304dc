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

#include "common/life/circuit/sweep.hpp"

namespace tessarun::life::tuned {

inline constexpr int vectors_per_row = 9;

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
               const std::uint8_t* const* masks, const circuit::Sweep* sweep) = nullptr;
  /// The live cells among those that are 1 in the masks. For one chunk at most.
  std::uint64_t (*population)(const std::uint8_t* rows, int count,
                              const std::uint8_t* const* masks) = nullptr;
  circuit::SweepPair sweeps{};  ///< For `step`, from even and odd generations.

  [[nodiscard]] int sheet_bytes() const { return 8 * vector_bytes; }
  [[nodiscard]] int row_stride() const { return vectors_per_row * vector_bytes; }
};

[[nodiscard]] SheetKernel sheet_kernel(Isa isa, const RulePair& rules);

/// How fast the CPU does logic of three inputs, against that of two.
enum class Ternary : std::uint8_t { full_rate, half_rate };

[[nodiscard]] SheetKernel portable_kernel(const RulePair& rules);
[[nodiscard]] SheetKernel avx2_kernel(const RulePair& rules);
[[nodiscard]] SheetKernel avx512_kernel(const RulePair& rules, Ternary ternary);

}  // namespace tessarun::life::tuned

#pragma once

#include "common/life/pieces.hpp"
#include "common/math/random.hpp"

namespace tessarun::life {

/// How much of a CellSummary is wanted. Each takes longer than the one before, and includes it.
enum class Detail : std::uint8_t { population, extent, checksum };

/// A summary of cells that does not depend on how their rows were shared out.
struct CellSummary {
  Count population = 0;
  /// The sum of a hash of each 64-cell word that has live cells, and its position.
  std::uint64_t checksum = 0;
  Box live;

  [[nodiscard]] static std::uint64_t key_of_row(Coord y) { return KeyedRandom(y).next(); }
  [[nodiscard]] static std::uint64_t hash_of_word(std::uint64_t row_key, Coord x,
                                                  std::uint64_t word) {
    return word == 0 ? 0 : KeyedRandom(row_key + x, {word}).next();
  }

  /// `row` is from Strip::row().
  void add(const RowPiece& row, Detail detail);
  void merge(const CellSummary& other);

  bool operator==(const CellSummary&) const = default;

  void serialize(auto& archive, unsigned /*version*/) {
    auto low = static_cast<std::uint64_t>(population);
    auto high = static_cast<std::uint64_t>(population >> 64);
    archive& low& high& checksum& live;
    population = Count{high} << 64 | low;
  }
};

}  // namespace tessarun::life

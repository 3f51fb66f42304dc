#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace tessarun::radiosity {

/// The four-dimensional Sobol sequence, in blocks that are ordered for ray packets.
///
/// Dimensions 0 and 1 choose a direction, and 2 and 3 an origin. Within a block, neighbours have
/// similar directions. That survives an exclusive-or with any mask, which is both how a later block
/// is reached and how a receiver gets a sequence of its own.
class SobolBlocks {
 public:
  static constexpr int dimensions = 4;
  static constexpr std::uint32_t largest_block = 1024;
  using Point = std::array<std::uint32_t, dimensions>;

  SobolBlocks();

  [[nodiscard]] Point point(std::uint32_t index) const;

  // The first `size` points, for a power of two up to largest_block, have the places from `size` up
  // to 2 * `size`.
  [[nodiscard]] const std::uint32_t* coordinates(int dimension, std::uint32_t place) const {
    return &coordinates_[dimension][place];
  }
  [[nodiscard]] std::span<const std::uint32_t> indices_at(std::uint32_t place,
                                                          std::size_t count) const {
    return {&indices_[place], count};
  }

 private:
  std::array<Point, 31> direction_numbers_{};
  std::array<std::vector<std::uint32_t>, dimensions> coordinates_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace tessarun::radiosity

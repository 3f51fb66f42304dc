#include "common/radiosity/gather/sobol_blocks.hpp"

#include <algorithm>
#include <bit>
#include <boost/random/sobol.hpp>
#include <numeric>

namespace tessarun::radiosity {
namespace {

/// The leading bits of the two directions' coordinates, in turn.
std::uint32_t direction_cell(const SobolBlocks::Point& point) {
  std::uint32_t cell = 0;
  for (int bit = 31; bit >= 16; --bit) {
    cell = cell << 2 | (point[1] >> bit & 1) << 1 | (point[0] >> bit & 1);
  }
  return cell;
}

}  // namespace

SobolBlocks::SobolBlocks() : indices_(2 * largest_block) {
  // Boost counts in Gray code and leaves out the origin.
  boost::random::sobol_engine<std::uint32_t, 32> engine(dimensions);
  for (std::size_t bit = 0; bit < direction_numbers_.size(); ++bit) {
    engine.seed((std::uint32_t{2} << bit) - 2);
    for (std::uint32_t& coordinate : direction_numbers_[bit]) coordinate = engine();
  }

  std::vector<std::uint32_t> cells;
  for (std::uint32_t index = 0; index < largest_block; ++index) {
    cells.push_back(direction_cell(point(index)));
  }
  for (std::uint32_t size = 1; size <= largest_block; size *= 2) {
    const auto block = indices_.begin() + size;
    std::iota(block, block + size, 0);
    std::ranges::sort(block, block + size, {}, [&](std::uint32_t index) { return cells[index]; });
  }
  for (const std::uint32_t index : indices_) {
    const Point here = point(index);
    for (int axis = 0; axis < dimensions; ++axis) coordinates_[axis].push_back(here[axis]);
  }
}

SobolBlocks::Point SobolBlocks::point(std::uint32_t index) const {
  Point result{};
  for (; index != 0; index &= index - 1) {
    const Point& numbers = direction_numbers_[std::countr_zero(index)];
    for (int axis = 0; axis < dimensions; ++axis) result[axis] ^= numbers[axis];
  }
  return result;
}

}  // namespace tessarun::radiosity

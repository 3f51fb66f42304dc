#include "common/forest/forest.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/system/contract.hpp"

namespace tessarun::forest {

bool Forest::is_sound(std::size_t features) const {
  return feature_count == features && depth <= deepest && trees() > 0 &&
         leaves.size() == trees() << depth && forks.size() == leaves.size() &&
         std::ranges::all_of(forks, [&](Fork fork) { return fork.feature < features; }) &&
         std::ranges::all_of(leaves, [](float leaf) { return std::abs(leaf) < 1e30F; });
}

std::vector<float> Forest::predict(std::span<const float> rows) const {
  TESSARUN_EXPECTS(trees() > 0 && rows.size() % feature_count == 0);
  // This many rows go down a tree together, so that their loads overlap.
  constexpr std::size_t together = 8;
  const std::size_t count = rows.size() / feature_count;
  const std::size_t width = std::size_t{1} << depth;
  std::vector<float> means(count);
  for (std::size_t first = 0; first < count; first += together) {
    std::array<const float*, together> row{};
    for (std::size_t lane = 0; lane < together; ++lane)
      row[lane] = &rows[std::min(first + lane, count - 1) * feature_count];
    std::array<float, together> sums{};
    for (std::size_t tree = 0; tree < leaves.size(); tree += width) {
      std::array<std::size_t, together> node{};
      node.fill(1);
      for (std::uint32_t level = 0; level < depth; ++level) {
        for (std::size_t lane = 0; lane < together; ++lane) {
          const Fork fork = forks[tree + node[lane]];
          node[lane] =
              2 * node[lane] + static_cast<std::size_t>(row[lane][fork.feature] >= fork.threshold);
        }
      }
      for (std::size_t lane = 0; lane < together; ++lane)
        sums[lane] += leaves[tree + node[lane] - width];
    }
    for (std::size_t lane = 0; lane < std::min(together, count - first); ++lane) {
      means[first + lane] = sums[lane] / static_cast<float>(trees());
    }
  }
  return means;
}

}  // namespace tessarun::forest

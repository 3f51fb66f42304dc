#include "common/puzzle/findings.hpp"

#include <algorithm>
#include <utility>

namespace tessarun::puzzle {

void Findings::list(Solution solution) {
  listed.push_back(std::move(solution));
  // Trimming only after an overshoot makes its cost constant for each solution.
  if (listed.size() <= keep || listed.size() - keep <= keep / 4) return;
  const auto surplus = listed.begin() + static_cast<std::ptrdiff_t>(keep);
  std::nth_element(listed.begin(), surplus, listed.end());
  listed.erase(surplus, listed.end());
}

void Findings::merge(Findings other) {
  nodes += other.nodes;
  pictures += other.pictures;
  keep = std::max(keep, other.keep);
  for (Solution& solution : other.listed) list(std::move(solution));
}

}  // namespace tessarun::puzzle

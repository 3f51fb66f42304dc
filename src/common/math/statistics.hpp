#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace tessarun {

// Both give 0 for no values.

[[nodiscard]] inline double mean_of(const std::vector<double>& values) {
  return values.empty()
             ? 0
             : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// Linear between the sorted values, so 0.5 gives the median.
[[nodiscard]] inline double quantile_of(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   place - std::floor(place));
}

/// How many standard errors make a 95% confidence interval, to 1%, for one degree of freedom or
/// more.
[[nodiscard]] inline double student_95(std::size_t degrees) {
  const double inverse = 1 / static_cast<double>(degrees);
  return degrees == 1 ? 12.71 : 1.96 + inverse * (2.372 + inverse * (2.823 + inverse * 3.5));
}

}  // namespace tessarun

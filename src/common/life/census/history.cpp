#include "common/life/census/history.hpp"

#include <algorithm>

namespace tessarun::life::census {
namespace {

bool ends_with_growth(const History& history, std::size_t period, std::uint32_t growth,
                      std::size_t length) {
  return std::equal(
      history.rbegin(), history.rbegin() + static_cast<std::ptrdiff_t>(length),
      history.rbegin() + static_cast<std::ptrdiff_t>(period),
      [growth](std::uint32_t later, std::uint32_t earlier) { return later == earlier + growth; });
}

}  // namespace

std::size_t first_repeating(const History& history, std::size_t period) {
  std::size_t first = history.size() - period;
  while (first > 0 && history[first - 1] == history[first - 1 + period]) --first;
  return first;
}

std::size_t recent_period(const History& history) {
  constexpr std::size_t least_length = 48;
  for (std::size_t period = 1; 3 * period + least_length < history.size(); ++period) {
    if (ends_with_growth(history, period, 0, 2 * period + least_length)) return period;
  }
  return 0;
}

std::size_t growth_period(const History& history) {
  for (std::size_t period = 1; 8 * period < history.size(); ++period) {
    const std::uint32_t earlier = history[history.size() - 1 - period];
    if (history.back() > earlier &&
        ends_with_growth(history, period, history.back() - earlier, history.size() / 2))
      return period;
  }
  return 0;
}

}  // namespace tessarun::life::census

#pragma once

#include <fmt/core.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "common/math/statistics.hpp"
#include "common/system/clock.hpp"
#include "common/text/text.hpp"

namespace tessarun::bench {

template <class Work>
double seconds_for(Work work) {
  const double start = steady_seconds();
  work();
  return steady_seconds() - start;
}

/// "median (lowest to highest)" of the rounds' own ratios.
inline std::string ratio_text(std::vector<double> values, const std::vector<double>& baseline) {
  for (std::size_t round = 0; round < values.size(); ++round) values[round] /= baseline[round];
  return fmt::format("{:.3g} ({:.3g} to {:.3g})", quantile_of(values, 0.5), quantile_of(values, 0),
                     quantile_of(values, 1));
}

struct Entrant {
  std::string name;
  std::function<double()> rate;
  std::vector<std::string> baselines{};  ///< Names of other entrants.
};

/// They take turns, so that a noisy machine treats them alike.
inline void hold_contest(const std::string& title, const std::vector<Entrant>& entrants,
                         int rounds = 7) {
  std::map<std::string, std::vector<double>> rates;
  for (int round = 0; round < rounds; ++round) {
    for (const Entrant& entrant : entrants) rates[entrant.name].push_back(entrant.rate());
  }
  fmt::print("{}\n", title);
  for (const auto& [name, rate, baselines] : entrants) {
    fmt::print("  {:<22} {:>7}", name, with_si_prefix(quantile_of(rates[name], 0.5)));
    for (const std::string& baseline : baselines) {
      if (rates.contains(baseline))
        fmt::print("   {} x {}", ratio_text(rates[name], rates[baseline]), baseline);
    }
    fmt::print("\n");
  }
}

}  // namespace tessarun::bench

#pragma once

#include <boost/serialization/map.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <optional>

#include "common/life/census/history.hpp"

namespace tessarun::life::census {

/// What became of a soup.
struct Fate {
  std::uint64_t soup = 0;
  std::vector<std::string> objects{};
  std::optional<std::uint64_t> lifespan{};  ///< If it settled.
  // Of a bounded board.
  History history{};
  std::size_t period = 0;  ///< With which its history goes on, if it settled.
};

struct Estimate {
  double mean = 0;
  double standard_error = 0;  ///< 0 for one value.
};

/// How often each value came up.
using Histogram = std::map<std::uint64_t, std::uint64_t>;

[[nodiscard]] std::uint64_t total_of(const Histogram& histogram);
[[nodiscard]] Estimate estimate_of(const Histogram& histogram);

/// The generations whose mean population is kept: all up to 256, then 128 for each doubling.
[[nodiscard]] std::vector<std::uint64_t> sampled_generations(std::uint64_t limit);

/// The fates of some soups of an ensemble. It holds only whole numbers, so the order of adding and
/// merging changes nothing.
struct Tally {
  static constexpr std::size_t samples_kept = 5;
  static constexpr std::size_t longest_kept = 10;

  /// The low and the high half of a sum.
  using Wide = std::pair<std::uint64_t, std::uint64_t>;

  std::uint64_t soups = 0;
  std::map<std::string, std::uint64_t> objects;
  std::map<std::string, std::vector<std::uint64_t>> samples;  ///< The first soups with each.
  Histogram lifespans;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> longest;  ///< Lifespans, and their soups.
  // Of bounded boards.
  Histogram final_populations;
  std::vector<Wide> population_sums;  ///< For each sampled generation.
  std::vector<Wide> square_sums;

  void add(const Fate& fate, std::uint64_t generation_limit);
  void merge(const Tally& other);

  [[nodiscard]] Estimate population_at(std::size_t sample) const;

  bool operator==(const Tally&) const = default;

  void serialize(auto& archive, unsigned /*version*/) {
    archive& soups& objects& samples& lifespans& longest;
    archive& final_populations& population_sums& square_sums;
  }
};

}  // namespace tessarun::life::census

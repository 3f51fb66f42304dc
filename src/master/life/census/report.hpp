#pragma once

#include "common/life/census/tally.hpp"
#include "master/life/census/plan.hpp"

namespace tessarun::master {

/// A census in each of its forms.
struct CensusReport {
  const CensusPlan& plan;
  const std::vector<life::census::Tally>& tallies;  ///< By ensemble.

  /// The result and the summary.
  void add_to(Outcome& outcome) const;

  [[nodiscard]] std::string objects_csv() const;
  [[nodiscard]] std::string ensembles_csv() const;
  [[nodiscard]] std::string density_csv() const;
  /// The first soup, as it starts.
  [[nodiscard]] std::string soup_rle() const;
  /// Throws std::system_error.
  void write_page(const std::filesystem::path& path) const;
};

}  // namespace tessarun::master

#pragma once

#include "common/life/census/ensemble.hpp"
#include "common/life/files/pattern_file.hpp"
#include "master/app/driver.hpp"
#include "master/resume/identity.hpp"

namespace tessarun::master {

/// The soups of a census, from its flags and its file.
class CensusPlan {
 public:
  [[nodiscard]] Options declare();

  /// Throws InputError.
  void prepare(const Job& job);
  /// Tries a few soups of each ensemble on the plane. Warns if most explode, and throws InputError
  /// if all do and many more are wanted.
  void check_for_explosions(const Job& job) const;

  /// One for each rule and density.
  [[nodiscard]] const std::vector<life::census::Ensemble>& ensembles() const { return ensembles_; }
  /// Those of each ensemble.
  [[nodiscard]] std::uint64_t first_soup() const { return only_soup_.value_or(0); }
  [[nodiscard]] std::uint64_t soups() const;
  [[nodiscard]] bool has_file() const { return !file_.empty(); }

  /// All but the number of soups, which may grow.
  [[nodiscard]] Identity identity() const;
  /// For people: "B3/S23, 16x16 at 0.5, C1, open".
  [[nodiscard]] std::string description(const life::census::Ensemble& ensemble) const;
  /// The command that writes one of its soups, but for the number.
  [[nodiscard]] std::string command_for_soup(const life::census::Ensemble& ensemble) const;

 private:
  [[nodiscard]] life::Grid grid_for(const std::string& rule) const;
  void read_file();
  void add_soups(life::census::Ensemble ensemble);
  void add_file(life::census::Ensemble ensemble);

  std::filesystem::path file_;
  std::optional<std::uint64_t> soups_;
  std::optional<std::uint64_t> only_soup_;
  std::optional<std::pair<life::Coord, life::Coord>> size_;
  std::optional<life::Edge> edge_;
  std::vector<std::string> rules_;
  std::vector<double> densities_;
  life::census::Symmetry symmetry_ = life::census::Symmetry::c1;
  std::uint64_t generation_limit_ = 1 << 17;

  life::Pattern pattern_;
  std::vector<std::pair<life::Range, life::Coord>> runs_;  ///< Of the file.
  std::vector<life::census::Ensemble> ensembles_;
};

}  // namespace tessarun::master

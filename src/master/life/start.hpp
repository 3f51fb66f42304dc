#pragma once

#include <deque>
#include <filesystem>
#include <optional>

#include "common/life/files/pattern_file.hpp"
#include "master/app/driver.hpp"
#include "master/life/pilot.hpp"
#include "master/resume/identity.hpp"

namespace tessarun::master {

/// A board's rule, grid and first cells, from the flags and the file that all life commands take.
class LifeStart {
 public:
  [[nodiscard]] Options declare();

  /// Reads and checks the file. Throws InputError.
  void prepare(const Job& job);

  /// The engine for the first cells. Throws InputError if they do not fit the memory.
  [[nodiscard]] worker::EnginePlan plan() const;
  /// Likewise for saved ones. `saved` has the engine that had them.
  [[nodiscard]] worker::EnginePlan plan_for(worker::EnginePlan saved, double patches) const;
  /// Nothing if the engine is fixed.
  [[nodiscard]] std::optional<LifePilot::Brief> brief(std::uint64_t last_generation) const;

  /// The checksum visits every cell, so there is none for a larger population.
  [[nodiscard]] double most_checksummed_cells() const;

  [[nodiscard]] const life::Setup& setup() const { return setup_; }
  [[nodiscard]] std::uint64_t generation() const { return pattern_.generation; }

  /// All that decides the cells.
  [[nodiscard]] Identity identity() const;
  [[nodiscard]] Bytes released_inputs() const;

  /// For people: "B3/S23, 80x25, frozen".
  [[nodiscard]] std::string description() const;

  /// Why a growing board stopped.
  [[nodiscard]] std::string memory_limit_message() const;

  void fill(LifeBoard& board) const;

 private:
  void read_file(const Job& job);
  void choose_rule_and_grid();
  void choose_b0(const Job& job);
  void choose_engine(const Job& job);
  void place_soup(const Job& job);
  void place_pattern(const Job& job);

  std::filesystem::path file_;
  std::optional<std::pair<life::Coord, life::Coord>> size_;
  std::optional<life::Edge> edge_;
  std::optional<std::string> rule_;
  std::optional<double> density_;
  std::optional<double> memory_limit_bytes_;
  std::optional<life::EngineKind> engine_;

  life::Setup setup_;
  life::Pattern pattern_;
  std::vector<life::RleSlice> slices_;  ///< Empty unless each rank reads some of the file.
  /// The runs of live cells from a pipe, which cannot be read again.
  std::optional<std::deque<std::pair<life::Range, life::Coord>>> piped_;
  bool takes_late_cxrle_ = false;
  std::pair<life::Coord, life::Coord> placement_;
  life::Soup soup_;
  life::Box live_;
};

}  // namespace tessarun::master

#pragma once

#include <filesystem>
#include <optional>

#include "common/life/files/pattern_file.hpp"
#include "master/app/driver.hpp"
#include "master/life/board.hpp"
#include "master/resume/identity.hpp"

namespace tessarun::master {

inline constexpr std::string_view golly_b0_warning =
    "Golly only emulates B0, and its files hold the inverted cells at odd generations, or at all "
    "of them with S8; tessarun reads and writes the true cells";

/// A board's rule, grid and first cells, from the flags and the file that all life commands take.
class LifeStart {
 public:
  [[nodiscard]] Options declare();

  /// Reads and checks the file. Throws InputError.
  void prepare(const Job& job);

  /// Throws InputError unless a board with these live cells fits the memory.
  void require_memory(const life::Box& live) const;

  [[nodiscard]] const life::Setup& setup() const { return setup_; }
  [[nodiscard]] const life::Box& live() const { return live_; }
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
  void place_soup(const Job& job);
  void place_pattern(const Job& job);

  std::filesystem::path file_;
  std::optional<std::pair<life::Coord, life::Coord>> size_;
  std::optional<life::Edge> edge_;
  std::optional<std::string> rule_;
  std::optional<double> density_;
  std::optional<double> memory_limit_bytes_;

  life::Setup setup_;
  life::Pattern pattern_;
  std::vector<life::RleSlice> slices_;  ///< Empty unless each rank reads some of the file.
  bool takes_late_cxrle_ = false;
  std::pair<life::Coord, life::Coord> placement_;
  life::Soup soup_;
  life::Box live_;
};

}  // namespace tessarun::master

#pragma once

// What a study is to run. docs/studies.md describes it for users.

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "common/text/text.hpp"

namespace tessarun::master::study {

using Words = std::vector<std::string>;
using Values = std::vector<std::pair<std::string, std::string>>;

struct Layout {
  int ranks = 1;
  int threads = 1;
  int ranks_per_node = 0;  ///< The most; 0 leaves it to the launcher.

  [[nodiscard]] int cores() const { return ranks * threads; }
  /// 0 if that is left to the launcher.
  [[nodiscard]] int nodes() const {
    return ranks_per_node == 0 ? 0 : (ranks - 1) / ranks_per_node + 1;
  }
  [[nodiscard]] int fullest_node() const { return std::min(ranks_per_node, ranks); }
  bool operator==(const Layout&) const = default;
};

// Among a point's values, these describe the simulated network and are no flags of the command.
inline constexpr std::string_view latency_key = "latency_us";
inline constexpr std::string_view bandwidth_key = "bandwidth_gbit";

/// One setting, which is run several times.
struct Point {
  std::string name;  ///< Of its files.
  Layout layout;
  Values values;        ///< Of the varied flags.
  Words words;          ///< All that follows `tessarun`.
  std::string problem;  ///< Equal for points that must give the same result.
  std::string family;   ///< Equal for points that share a one-core baseline.

  /// "4 ranks x 2 threads, schedule=split".
  [[nodiscard]] std::string description() const;
  [[nodiscard]] std::string values_text() const;
  bool operator==(const Point&) const = default;
};

/// All but the points that the times depend on.
struct Conditions {
  std::string launcher = "mpirun";
  std::string folder;  ///< Where the runs start.
  std::string binding = "none";
  bool is_exclusive = false;
  Words launcher_options;
  // Of a simulated cluster.
  double latency_us = 2;
  double gigabits = 100;
  double core_speed = 1;

  [[nodiscard]] bool is_simulated() const { return launcher == "simulate"; }
  [[nodiscard]] bool uses_slurm() const { return launcher == "slurm"; }
  /// With the network that the point has, if that is swept.
  [[nodiscard]] Conditions for_point(const Point& point) const;
  bool operator==(const Conditions&) const = default;
};

struct Run {
  const Point& point;
  int repeat = 1;  ///< From 1.

  [[nodiscard]] std::string name() const { return point.name + "-" + std::to_string(repeat); }
};

struct Study {
  std::string title;
  std::string started;  ///< In UTC.
  Words command;        ///< As the user gave it.
  Conditions conditions;
  std::vector<Point> points;
  bool is_weak = false;
  bool compares_results = true;
  int repeats = 3;
  int warm_ups = 0;
  double run_limit_seconds = 0;  ///< 0 is none.
  std::uint64_t seed = 1;
  std::string mpirun = "mpirun";
  Words sbatch_options;
  /// The `study run` commands that made it. A study of release 0.1 does not say.
  Words invocations;

  /// Each repeat takes all points in an order of its own, so that drift hits them alike.
  [[nodiscard]] std::vector<Run> runs_in_order() const;

  /// What keeps its times from being compared with those of `earlier`. Empty if nothing does.
  [[nodiscard]] std::string difference_from(const Study& earlier) const;

  /// Takes in all the runs of `earlier`.
  void continue_from(const Study& earlier);
};

}  // namespace tessarun::master::study

#pragma once

// What a study reads back from the files of a run.

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/system/profile.hpp"

namespace tessarun::master::study {

struct RankTimes {
  int threads = 0;
  double compute = 0;
  double communication = 0;
  double serial = 0;
  double idle = 0;
};

/// For each fact, such as "CPU", all the values that it had.
using Provenance = std::map<std::string, std::set<std::string>>;

struct Record {
  double seconds = 0;  ///< Of computing.
  double whole_seconds = 0;
  std::map<std::string, double> phases;
  std::string result;  ///< As text, since counts may be too long for a number.
  double work = 0;     ///< In the workload's unit, or 0 if it has none.
  double imbalance = 0;
  bool is_oversubscribed = false;
  /// Some rank got less CPU time than it was busy for, though it had a CPU for each thread.
  bool is_contended = false;
  int hosts = 0;
  std::vector<RankTimes> ranks;
  Provenance provenance;
  /// The hash of each input file, by its path. Records of release 0.1 do not say.
  std::optional<std::map<std::string, std::string>> inputs;
};

/// Throws InputError unless it is the record of a complete run.
[[nodiscard]] Record read_record(const std::filesystem::path& path);

struct TimelineRow {
  int rank = 0;
  int thread = 0;
  SpanLog tasks;
  SpanLog splits;
};

struct Timeline {
  std::vector<TimelineRow> threads;  ///< Some of them, evenly picked.
  // Of rank 0.
  std::map<std::string, SpanLog> phases;
  SpanLog messages;
  SpanLog waits;
};

/// Coarse enough to draw. Throws InputError.
[[nodiscard]] Timeline read_timeline(const std::filesystem::path& path);

}  // namespace tessarun::master::study

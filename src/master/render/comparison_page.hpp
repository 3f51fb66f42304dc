#pragma once

#include <map>

#include "common/render/balance/replay.hpp"

namespace tessarun::master {

struct Comparison {
  int workers = 16;  ///< The count that is shown in detail.
  double latency_microseconds = 2;
  std::map<int, std::vector<render::Replay>> by_workers;
};

/// One HTML file that opens offline. Throws std::system_error.
void write_comparison_page(const std::filesystem::path& path, const render::Recording& recording,
                           const Comparison& comparison);

}  // namespace tessarun::master

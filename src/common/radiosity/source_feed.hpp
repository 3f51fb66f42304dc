#pragma once

#include "common/radiosity/solution.hpp"
#include "common/system/threads.hpp"

namespace tessarun::radiosity {

/// How well a round's rays see the light that the leaves reflect.
enum class Sight : std::uint8_t {
  none,
  rough,  ///< As ShortRgb, which halves the traffic.
  exact,
};

/// Keeps the ranks' Sources in step with the solution, whose tree only ever grows.
class SourceFeed {
 public:
  /// Since the last call, but for the hot spots.
  [[nodiscard]] SourceChanges changes_in(const Model& model, const Solution& solution, Sight sight,
                                         Threads& threads);

 private:
  ElementId known_ = 0;
};

}  // namespace tessarun::radiosity

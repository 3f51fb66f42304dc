#pragma once

#include "common/radiosity/solution.hpp"

namespace tessarun::radiosity {

/// Keeps the ranks' Sources in step with the solution, whose tree only ever grows.
class SourceFeed {
 public:
  /// Since the last call, but for the hot spots.
  [[nodiscard]] SourceChanges changes_in(const Model& model, const Solution& solution);

 private:
  ElementId known_ = 0;
};

}  // namespace tessarun::radiosity

#pragma once

#include "common/store/sealed_file.hpp"
#include "master/app/driver.hpp"

namespace tessarun::master {

/// A format that `checkpoint show` can tell of.
struct StoredKind {
  SealedFormat format;
  /// Adds to the result and the summary. Returns the share of the job that is done, if that is
  /// known.
  std::optional<double> (*describe)(Unsealed& file, Outcome& outcome) = nullptr;
};

[[nodiscard]] std::unique_ptr<Driver> make_file_shower(std::vector<StoredKind> kinds);

}  // namespace tessarun::master

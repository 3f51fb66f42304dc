#pragma once

#include <functional>
#include <unordered_map>

#include "common/farm/messages.hpp"

namespace tessarun::master {

/// The work that remains. Together with the results merged so far it is a valid checkpoint after
/// every report, whatever is in flight, so it can be saved without pausing anyone.
class Ledger {
 public:
  using MergeResult = std::function<void(Bytes)>;

  explicit Ledger(MergeResult merge_result) : merge_result_(std::move(merge_result)) {}

  farm::TaskId add(farm::TaskState task);

  /// Applies a whole report, and touches no entry that it does not name.
  /// Returns the ids given to the tasks that were split off.
  std::vector<farm::TaskId> apply(farm::Report report);

  [[nodiscard]] const std::unordered_map<farm::TaskId, farm::TaskState>& tasks() const {
    return tasks_;
  }

  /// In the order in which they were added.
  [[nodiscard]] std::vector<farm::TaskId> ids() const;

  /// Takes time in proportion to the tasks.
  [[nodiscard]] double weight() const;

 private:
  MergeResult merge_result_;
  std::unordered_map<farm::TaskId, farm::TaskState> tasks_;
  farm::TaskId next_id_ = 0;
};

}  // namespace tessarun::master

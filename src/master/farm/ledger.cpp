#include "master/farm/ledger.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tessarun::master {

farm::TaskId Ledger::add(farm::TaskState task) {
  tasks_.emplace(next_id_, std::move(task));
  return next_id_++;
}

std::vector<farm::TaskId> Ledger::apply(farm::Report report) {
  if (!report.result.empty()) merge_result_(std::move(report.result));
  for (const farm::TaskId id : report.finished) {
    if (tasks_.erase(id) == 0) throw std::logic_error("a task was finished twice");
  }
  for (farm::NumberedTask& task : report.remaining) tasks_.at(task.id) = std::move(task.state);
  std::vector<farm::TaskId> added;
  for (farm::TaskState& task : report.split_off) added.push_back(add(std::move(task)));
  return added;
}

std::vector<farm::TaskId> Ledger::ids() const {
  std::vector<farm::TaskId> ids;
  ids.reserve(tasks_.size());
  for (const auto& [id, task] : tasks_) ids.push_back(id);
  std::ranges::sort(ids);
  return ids;
}

// Summed afresh: weights span so many magnitudes that a running total would drown in rounding.
double Ledger::weight() const {
  double total = 0;
  for (const auto& [id, task] : tasks_) total += task.weight;
  return total;
}

}  // namespace tessarun::master

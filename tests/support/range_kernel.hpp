#pragma once

#include <boost/serialization/utility.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "common/farm/keyed.hpp"

namespace tessarun::test {

/// A farm kernel whose units of work are numbers. Each gives a keyed value, so a unit that is done
/// twice throws, and one that is lost leaves a gap.
class RangeKernel {
 public:
  using Problem = std::uint64_t;                         ///< A factor.
  using Round = std::uint64_t;                           ///< An offset.
  using Task = std::pair<std::uint64_t, std::uint64_t>;  ///< [first, second)
  using Result = farm::Keyed<std::uint64_t>;

  explicit RangeKernel(Problem factor) : factor_(factor) {}

  void begin_round(Round offset) { offset_ = offset; }

  bool advance(Task& task, Result& result, std::uint64_t budget) const {
    for (; budget > 0 && task.first < task.second; --budget, ++task.first) {
      merge(result, {{task.first, task.first * factor_ + offset_}});
    }
    return task.first == task.second;
  }

  /// Refuses now and then, as real kernels do.
  static std::optional<Task> split(Task& task) {
    if (task.second - task.first < 2 || task.first % 5 == 4) return std::nullopt;
    const std::uint64_t middle = (task.first + task.second) / 2;
    return Task{middle, std::exchange(task.second, middle)};
  }

  static double weight(const Task& task) { return static_cast<double>(task.second - task.first); }

  static void merge(Result& result, Result other) { farm::join(result, std::move(other)); }

  /// The result of the units from 0 to `units`.
  static Result expected(std::uint64_t units, Problem factor, Round offset) {
    Result result;
    for (std::uint64_t unit = 0; unit < units; ++unit) result[unit] = unit * factor + offset;
    return result;
  }

  /// `count` equal tasks that cover those units.
  static std::vector<Task> tasks(std::uint64_t units, std::uint64_t count) {
    std::vector<Task> parts;
    for (std::uint64_t part = 0; part < count; ++part) {
      parts.emplace_back(units * part / count, units * (part + 1) / count);
    }
    return parts;
  }

 private:
  std::uint64_t factor_;
  std::uint64_t offset_ = 0;
};

}  // namespace tessarun::test

#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "common/puzzle/task.hpp"

namespace tessarun::puzzle {

/// Rank 0 makes and holds all first tasks, so a cut is limited in these two ways.
inline constexpr std::uint64_t max_cut_tasks = 1'000'000;
inline constexpr std::uint64_t max_cut_nodes = 50'000'000;

/// A search divided into tasks, one for each node with `level` pieces placed.
struct Cut {
  int level = 1;
  std::vector<Task> tasks;  ///< In search order.
  std::uint64_t nodes_above = 0;
};

/// `level` is at least 1, and counts as the whole board if it is more.
/// Throws InputError, naming the deepest level that would do, if the cut is over a limit.
[[nodiscard]] Cut cut_at(const Plan& plan, int level);

/// The shallowest cut with `wanted_tasks`, or else the one within the limits that has the most.
[[nodiscard]] Cut cut_into(const Plan& plan, std::uint64_t wanted_tasks);

struct Part {
  std::uint64_t number = 1;  ///< From 1.
  std::uint64_t count = 1;
};

/// Every so-manyth task of a deep cut. The parts of one plan cover its trees once.
[[nodiscard]] Cut part_of(const Plan& plan, Part part);

/// The exact number of tasks at each level from 1, down to the last with max_cut_nodes or fewer
/// above, or until told to stop.
[[nodiscard]] std::vector<std::uint64_t> tasks_by_level(
    const Plan& plan, const std::function<bool()>& should_stop = {});

}  // namespace tessarun::puzzle

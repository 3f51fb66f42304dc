#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <utility>

#include "common/system/isa.hpp"

namespace tessarun::farm {

/// What the task farm runs. A task is its own continuation, so time slicing, splitting, progress
/// and restart are one mechanism.
///
///   Problem, Task, Result   go through Boost.Serialization; Result{} is the identity of merge().
///   Kernel(problem[, isa])  is made once on each rank, and shared by its threads.
///   advance(task, result, budget) const
///       does about `budget` units of work, and at least one; adds to `result`; leaves in `task`
///       what remains, and returns whether nothing does. The farm sizes the budget by the clock.
///   merge(result, other)    is associative and commutative.
///
/// Splittable, Weighable, TakesRounds, Hurried, Wired and OnlyForWorkers are optional.
template <class K>
concept Kernel = requires(const K kernel, typename K::Task task, typename K::Result result,
                          std::uint64_t budget) {
  requires std::constructible_from<K, typename K::Problem> ||
      std::constructible_from<K, typename K::Problem, Isa>;
  { kernel.advance(task, result, budget) } -> std::same_as<bool>;
  K::merge(result, std::move(result));
};

/// split(task) gives away the largest part of what remains, or nothing if it cannot just now.
/// It must leave some work in `task`.
template <class K>
concept Splittable = requires(const K kernel, typename K::Task task) {
  { kernel.split(task) } -> std::same_as<std::optional<typename K::Task>>;
};

/// weight(task) estimates the work that remains. It picks whom to ask for a split, and drives
/// progress. Without it every task weighs 1.
template <class K>
concept Weighable = requires(const K kernel, const typename K::Task task) {
  { kernel.weight(task) } -> std::convertible_to<double>;
};

/// begin_round(round) takes what changes between runs, such as a camera, while no thread computes.
template <class K>
concept TakesRounds = requires(K kernel, typename K::Round round) {
  kernel.begin_round(std::move(round));
};

/// await_round() is for what another rank can prepare while it waits on rank 0 after a round.
template <class K>
concept AwaitsRounds = requires(K kernel) {
  kernel.await_round();
};

/// A worker looks at its orders every slice_seconds, and reports every result_bytes. These are for
/// kernels whose rounds take only milliseconds.
template <class K>
concept Hurried = requires {
  { K::slice_seconds } -> std::convertible_to<double>;
  { K::result_bytes } -> std::convertible_to<double>;
};

/// Its tasks, results and rounds hold only what wire.hpp can carry, which is quicker than Boost.
template <class K>
concept Wired = K::is_wired;

/// It is not made on a rank 0 that only schedules, since that takes long. Its weight() is static.
template <class K>
concept OnlyForWorkers = K::is_only_for_workers;

}  // namespace tessarun::farm

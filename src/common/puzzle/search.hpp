#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "common/puzzle/findings.hpp"
#include "common/puzzle/task.hpp"
#include "common/system/isa.hpp"

namespace tessarun::puzzle {

/// One method of searching one tree. Threads may share it.
class Search {
 public:
  /// Told of each picture, which is the task's path.
  using OnPicture = std::function<void(const Task&)>;

  virtual ~Search() = default;

  /// Searches about `budget` nodes of `task`, and adds to the counts of `findings`.
  /// `on_picture` may be empty, which is faster.
  virtual void advance(Task& task, Findings& findings, std::uint64_t budget,
                       const OnPicture& on_picture) const = 0;
};

/// Plain backtracking: every unused piece is tried in all four turns.
[[nodiscard]] std::unique_ptr<Search> make_reference_search(const Plan& plan, const Tree& tree);

[[nodiscard]] std::unique_ptr<Search> make_tuned_search(const Plan& plan, const Tree& tree,
                                                        Isa isa);

}  // namespace tessarun::puzzle

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "common/puzzle/lister.hpp"
#include "common/puzzle/search.hpp"

namespace tessarun::puzzle {

struct Problem {
  Plan plan;
  std::uint64_t solutions_to_keep = 0;

  void serialize(auto& archive, unsigned /*version*/) { archive& plan& solutions_to_keep; }
};

/// The exhaustive search, as a farm::Kernel. Its unit of work is a node.
class Kernel {
 public:
  using Problem = puzzle::Problem;
  using Task = puzzle::Task;
  using Result = Findings;
  static constexpr bool is_wired = true;

  Kernel(Problem problem, Isa isa);
  Kernel(const Kernel&) = delete;  // The lister points into the problem.
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel() = default;

  bool advance(Task& task, Findings& findings, std::uint64_t budget) const;
  [[nodiscard]] std::optional<Task> split(Task& task) const {
    return split_task(problem_.plan, task);
  }
  [[nodiscard]] double weight(const Task& task) const {
    return estimated_nodes(problem_.plan, task);
  }
  static void merge(Findings& findings, Findings other) { findings.merge(std::move(other)); }

 private:
  Problem problem_;
  Lister lister_;
  std::vector<std::unique_ptr<Search>> searches_;  ///< By tree.
};

}  // namespace tessarun::puzzle

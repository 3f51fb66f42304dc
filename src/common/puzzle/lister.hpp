#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "common/puzzle/findings.hpp"
#include "common/puzzle/inventory.hpp"
#include "common/puzzle/task.hpp"

namespace tessarun::puzzle {

/// Turns the pictures that a search finds into solutions that do not depend on the search.
class Lister {
 public:
  /// `plan` must outlive it.
  explicit Lister(const Plan& plan);

  /// Lists the picture that is `task.path`.
  void list(const Task& task, Findings& findings) const;

  /// Calls `visit` on the `count` smallest solutions that `listed` stands for, in ascending order.
  /// Solutions that differ only in the turn of a symmetric piece look alike, and each is visited.
  /// Stops early if `visit` returns false. Returns how many it accepted.
  std::uint64_t expand(std::vector<Solution> listed, std::uint64_t count,
                       const std::function<bool(const Solution&)>& visit) const;

 private:
  /// Hands out the copies of each kind in ascending order; those of corners only if `corners`.
  void number_copies(Solution& solution, bool corners) const;
  /// Steps to the next larger arrangement of the identical corners, or of the other copies.
  bool next_arrangement(Solution& solution, bool corners) const;
  /// Turned to be smallest or, with hints, as they have it.
  [[nodiscard]] Solution standard_form(Solution solution, const Tree& tree) const;

  const Plan& plan_;
  Inventory inventory_;
  std::vector<bool> is_corner_;  ///< And so decides which way up a solution is.
};

}  // namespace tessarun::puzzle

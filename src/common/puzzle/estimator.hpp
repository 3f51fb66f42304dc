#pragma once

#include "common/farm/keyed.hpp"
#include "common/math/random.hpp"
#include "common/puzzle/kernel.hpp"

namespace tessarun::puzzle {

/// One independent sample of a plan's trees.
struct Trial {
  double nodes = 0;
  double pictures = 0;
  double searched_share = 0;  ///< Of the subtrees at the depth where the real search took over.
  std::uint64_t searched_nodes = 0;
  double search_seconds = 0;

  void serialize(auto& archive, unsigned /*version*/) {
    archive& nodes& pictures& searched_share& searched_nodes& search_seconds;
  }
};

/// A farm::Kernel whose tasks are the numbers of trials.
class Estimator {
 public:
  struct Problem {
    Plan plan;
    std::uint64_t seed = 1;

    void serialize(auto& archive, unsigned /*version*/) { archive& plan& seed; }
  };
  using Task = std::uint64_t;
  using Result = farm::Keyed<Trial>;

  Estimator(const Problem& problem, Isa isa) : problem_(problem), kernel_({problem.plan}, isa) {}

  bool advance(Task& task, Result& result, std::uint64_t budget) const;
  static void merge(Result& result, Result other) { farm::join(result, std::move(other)); }

 private:
  void sample_tree(std::uint8_t index, KeyedRandom random, Trial& trial) const;

  Problem problem_;
  Kernel kernel_;
};

/// A mean with its 95% confidence interval.
struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct Estimate {
  Interval nodes;
  Interval solutions;
  /// The sample held none, so their value is by expected_solutions(), and the interval a bound.
  bool is_by_formula = false;
  double nodes_per_second = 0;  ///< Of one worker.
};

/// Requires two trials.
[[nodiscard]] Estimate estimate_from(const Plan& plan, const Estimator::Result& trials);

}  // namespace tessarun::puzzle

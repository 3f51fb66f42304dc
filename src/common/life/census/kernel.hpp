#pragma once

#include <mutex>

#include "common/life/census/incubator.hpp"

namespace tessarun::life::census {

/// The farm's kernel for a census.
class Kernel {
 public:
  using Problem = std::vector<Ensemble>;
  using Result = std::vector<Tally>;  ///< By ensemble, as far as any has a soup.

  struct Task {
    std::uint32_t ensemble = 0;
    std::uint64_t next = 0;
    std::uint64_t end = 0;
    /// Soups before `next` without a fate. Their cells stay with the worker, so another one begins
    /// them afresh.
    std::vector<std::uint64_t> begun{};

    std::shared_ptr<Incubator> incubator{};
    std::size_t incubating = 0;  ///< The first so many of those begun.

    [[nodiscard]] std::uint64_t soups() const { return end - next + begun.size(); }

    void serialize(auto& archive, unsigned /*version*/) { archive& ensemble& next& end& begun; }
  };

  Kernel(Problem ensembles, Isa isa) : ensembles_(std::move(ensembles)), isa_(isa) {}

  bool advance(Task& task, Result& result, std::uint64_t budget) const;
  [[nodiscard]] static std::optional<Task> split(Task& task);
  [[nodiscard]] static double weight(const Task& task) { return static_cast<double>(task.soups()); }
  static void merge(Result& result, const Result& other);

 private:
  /// Separators are lent to one thread at a time, so that what they know outlasts a task.
  struct Spares {
    std::mutex mutex;
    std::multimap<RulePair, Separator> separators;
  };

  Problem ensembles_;
  Isa isa_;
  std::unique_ptr<Spares> spares_ = std::make_unique<Spares>();
};

}  // namespace tessarun::life::census

#pragma once

#include <optional>

#include "common/radiosity/annual/coefficients.hpp"

namespace tessarun::radiosity {

/// The farm's kernel for a year. Its unit of work is a cluster of sensors.
class YearKernel {
 public:
  using Problem = Year;
  using Result = YearFindings;

  struct Task {
    std::uint32_t next = 0;
    std::uint32_t end = 0;

    void serialize(auto& archive, unsigned /*version*/) { archive& next& end; }
  };

  explicit YearKernel(Year year);
  YearKernel(const YearKernel&) = delete;
  YearKernel& operator=(const YearKernel&) = delete;
  ~YearKernel() = default;

  bool advance(Task& task, YearFindings& findings, std::uint64_t budget) const;
  [[nodiscard]] static std::optional<Task> split(Task& task);
  [[nodiscard]] double weight(const Task& task) const {
    return year_.cluster_starts[task.end] - year_.cluster_starts[task.next];
  }
  static void merge(YearFindings& findings, YearFindings other);

 private:
  void add_year_of(std::uint32_t sensor, const Coefficients& coefficients,
                   YearFindings& findings) const;
  [[nodiscard]] float direct_sun(const Year::Probe& probe, const Year::Hour& hour,
                                 std::uint64_t& rays) const;

  Year year_;  ///< Without its scene.
  TracedScene traced_;
  CoefficientContext context_;
};

}  // namespace tessarun::radiosity

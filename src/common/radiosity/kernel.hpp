#pragma once

#include <optional>

#include "common/radiosity/gather/gather.hpp"

namespace tessarun::radiosity {

/// The farm's kernel. Its unit of work is a group of samples, or a patch searched for contacts.
class Kernel {
 public:
  using Problem = radiosity::Problem;
  using Round = SourceChanges;
  using Task = Batch;
  using Result = Findings;
  static constexpr bool is_wired = true;
  static constexpr bool is_only_for_workers = true;
  // The last batches are small, so a split is seldom waited for.
  static constexpr double slice_seconds = 0.008;
  static constexpr double result_bytes = 1 << 20;

  explicit Kernel(Problem problem) : traced_(std::move(problem)), lights_(traced_.problem()) {}

  void begin_round(SourceChanges changes);
  void await_round() { sources_.make_room_for(sources_.next_elements); }
  bool advance(Batch& batch, Findings& findings, std::uint64_t budget) const;
  [[nodiscard]] static std::optional<Batch> split(Batch& batch);
  [[nodiscard]] static double weight(const Batch& batch);
  static void merge(Findings& findings, Findings other);

  [[nodiscard]] const TracedScene& traced() const { return traced_; }

 private:
  TracedScene traced_;
  Lights lights_;
  SobolBlocks sobol_;
  Sources sources_;
};

}  // namespace tessarun::radiosity

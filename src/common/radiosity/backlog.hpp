#pragma once

#include <functional>
#include <span>

#include "common/radiosity/batch.hpp"

namespace tessarun::radiosity {

/// The work of a round that is yet to be handed out. It is planned and made into batches as the
/// workers ask, so the first need not wait for the last.
class Backlog {
 public:
  /// The samples of one leaf, say.
  struct Quota {
    std::uint32_t id = 0;
    std::uint32_t samples = 0;
    float share_per_brightness = 0;
  };

  /// Adds the quotas of the candidates from `begin` to `end`, if they have any.
  using Plan = std::function<void(std::size_t begin, std::size_t end, std::vector<Quota>&)>;
  /// There is at least one quota.
  using MakeBatch = std::function<Batch(std::span<const Quota>)>;

  Backlog() = default;
  Backlog(std::size_t candidates, Plan plan, MakeBatch make_batch);
  [[nodiscard]] static Backlog of_receivers(std::vector<Receiver> receivers);
  /// The search for their contacts. A patch counts as a group of samples, and a large one, near
  /// which many others lie, as more. The patches must outlive it.
  [[nodiscard]] static Backlog of_patches(std::span<const Patch> patches);

  [[nodiscard]] bool is_empty() const { return next_ == quotas_.size(); }
  /// A guess, until all is planned.
  [[nodiscard]] double samples() const;
  [[nodiscard]] double samples_taken() const { return static_cast<double>(taken_); }

  /// Returns whether any candidates are left.
  bool plan_more();
  /// Takes out just enough for this many samples, or all that is left.
  [[nodiscard]] Batch take(std::uint64_t samples = UINT64_MAX);

 private:
  /// So that is_empty() need not plan.
  void plan_next_quota();

  std::size_t candidates_ = 0;
  Plan plan_;
  MakeBatch make_batch_;
  std::size_t candidates_planned_ = 0;
  std::vector<Quota> quotas_;
  std::size_t next_ = 0;
  // In samples.
  std::uint64_t planned_ = 0;
  std::uint64_t taken_ = 0;
};

}  // namespace tessarun::radiosity

#include "common/radiosity/backlog.hpp"

#include <memory>

namespace tessarun::radiosity {

Backlog::Backlog(std::size_t candidates, Plan plan, MakeBatch make_batch)
    : candidates_(candidates), plan_(std::move(plan)), make_batch_(std::move(make_batch)) {
  quotas_.reserve(candidates);
  plan_next_quota();
}

Backlog Backlog::of_receivers(std::vector<Receiver> receivers) {
  const auto all = std::make_shared<const std::vector<Receiver>>(std::move(receivers));
  return {all->size(),
          [all](std::size_t begin, std::size_t end, std::vector<Quota>& quotas) {
            for (auto index = static_cast<std::uint32_t>(begin); index < end; ++index)
              quotas.push_back({index, (*all)[index].samples});
          },
          [all](std::span<const Quota> quotas) {
            return Batch{{all->begin() + quotas.front().id, all->begin() + quotas.back().id + 1}};
          }};
}

Backlog Backlog::of_patches(std::span<const Patch> patches) {
  constexpr double groups_of_a_mean_area = 4;
  double area = 0;
  for (const Patch& patch : patches) area += patch.area;
  const double groups_per_area = groups_of_a_mean_area * static_cast<double>(patches.size()) / area;
  return {patches.size(),
          [=](std::size_t begin, std::size_t end, std::vector<Quota>& quotas) {
            for (auto patch = static_cast<std::uint32_t>(begin); patch < end; ++patch) {
              const auto groups =
                  static_cast<std::uint32_t>(1 + patches[patch].area * groups_per_area);
              quotas.push_back({patch, groups * samples_per_group});
            }
          },
          [](std::span<const Quota> quotas) {
            return Batch{{}, quotas.front().id, quotas.back().id + 1};
          }};
}

double Backlog::samples() const {
  if (candidates_planned_ == 0) return 0;
  const double scale = static_cast<double>(candidates_) / static_cast<double>(candidates_planned_);
  return static_cast<double>(planned_) * scale - samples_taken();
}

bool Backlog::plan_more() {
  constexpr std::size_t candidates_at_a_time = 8192;
  const std::size_t end = std::min(candidates_planned_ + candidates_at_a_time, candidates_);
  const std::size_t known = quotas_.size();
  if (candidates_planned_ < end) plan_(std::exchange(candidates_planned_, end), end, quotas_);
  for (const Quota& quota : std::span(quotas_).subspan(known)) planned_ += quota.samples;
  return end < candidates_;
}

void Backlog::plan_next_quota() {
  while (is_empty() && plan_more()) {
  }
}

Batch Backlog::take(std::uint64_t samples) {
  const std::size_t first = next_;
  for (const std::uint64_t before = taken_; taken_ - before < samples && !is_empty();) {
    taken_ += quotas_[next_++].samples;
    plan_next_quota();
  }
  return first < next_ ? make_batch_(std::span(quotas_).subspan(first, next_ - first)) : Batch{};
}

}  // namespace tessarun::radiosity

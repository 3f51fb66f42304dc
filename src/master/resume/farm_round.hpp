#pragma once

#include "master/farm/farm.hpp"
#include "master/resume/resumable.hpp"

namespace tessarun::master {

/// One round of a farm as part of a Resumable: what has been found, and what remains.
template <farm::Kernel K>
class FarmRound {
 public:
  // While it runs, the farm has these two.
  typename K::Result result{};
  std::vector<typename K::Task> tasks;

  // These hold at any time, for Resumable::write and Resumable::progress.
  [[nodiscard]] const typename K::Result& found() const {
    return live_ != nullptr ? live_->result() : result;
  }
  [[nodiscard]] std::vector<typename K::Task> remaining() const {
    return live_ != nullptr ? live_->remaining() : tasks;
  }

  /// 0 unless it is running.
  [[nodiscard]] double remaining_weight() const {
    return live_ != nullptr ? live_->remaining_weight() : 0;
  }

  /// `round` is for a kernel that takes one. The loop sets the start and the deadline of `control`.
  Ending run(Farm<K>& farm, RoundLoop& loop, typename Farm<K>::Control control = {},
             const auto&... round) {
    control.start = std::move(result);
    control.deadline = loop.deadline();
    control.watch = [&, watch = std::move(control.watch)](const auto& now) {
      const bool carry_on = !watch || watch(now);
      // A later run would take a round without tasks for one that has not begun.
      if (now.is_finished()) return carry_on;
      live_ = &now;
      loop.poll();
      live_ = nullptr;
      return carry_on;
    };
    auto outcome = farm.run(round..., std::move(tasks), std::move(control));
    result = std::move(outcome.result);
    tasks = std::move(outcome.remaining);
    return outcome.ending;
  }

 private:
  const typename Farm<K>::Snapshot* live_ = nullptr;
};

}  // namespace tessarun::master

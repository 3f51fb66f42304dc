#pragma once

#include "common/mpi/exchange.hpp"
#include "common/radiosity/solver.hpp"
#include "worker/radiosity/bounce_team.hpp"

namespace tessarun::master {

/// Rank 0's side of worker/radiosity/bounce_team.hpp. Construction and destruction are collective.
/// If a rank is lost, it leaves the bounces to rank 0, so that the pass can still be saved.
class BounceTeam final : public radiosity::Solver::Helpers {
 public:
  /// `threads` is how many rank 0 has between rounds.
  BounceTeam(const mpi::World& world, int threads, std::function<void(Bytes)> call_interlude)
      : world_(world),
        threads_(threads),
        call_interlude_(std::move(call_interlude)),
        exchange_(world) {}

  void alert(const radiosity::Bounces& bounces) override;
  bool begin(const radiosity::Bounces& bounces) override;
  std::optional<radiosity::Bounces::Result> end(std::span<radiosity::Rgb> gains) override;

  [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

 private:
  [[nodiscard]] int members_for(std::size_t gatherers) const;
  /// Does a step of the exchange, if the team has any members and no rank is lost.
  void attempt(const std::function<void()>& step);

  const mpi::World& world_;
  int threads_;
  std::function<void(Bytes)> call_interlude_;
  mpi::Exchange exchange_;
  worker::BounceOrder order_;
  // MPI may still write to these after a rank is lost.
  std::vector<radiosity::Rgb> gains_;
  std::vector<worker::BounceReport> reports_;
  std::uint64_t bytes_sent_ = 0;
};

}  // namespace tessarun::master

#include "master/radiosity/bounce_team.hpp"

#include "common/farm/wire.hpp"
#include "common/mpi/heartbeat.hpp"

namespace tessarun::master {
namespace {

using worker::BounceTag;

// With fewer, waking a rank and sending to it take as long as the steps.
constexpr std::size_t gatherers_per_member = 8192;
// Each member pulls all the light up the trees itself, and hears from every other at each step. So
// twice as many save a third of the time and send twice as much, which pays only if many ranks
// wait.
constexpr int usual_members = 4;
constexpr int most_members = 8;
constexpr int ranks_per_further_member = 8;

}  // namespace

int BounceTeam::members_for(std::size_t gatherers) const {
  // That many threads are as quick, and send nothing.
  if (threads_ > usual_members) return 0;
  const auto wanted = static_cast<int>(gatherers / gatherers_per_member);
  const int most =
      std::clamp(world_.size() / ranks_per_further_member, usual_members, most_members);
  return std::min({wanted, world_.size() - 1, most});
}

void BounceTeam::attempt(const std::function<void()>& step) {
  try {
    if (order_.members > 0) step();
  } catch (const mpi::RankLost&) {
    order_.members = 0;
  }
}

void BounceTeam::alert(const radiosity::Bounces& bounces) {
  order_ = {.members = members_for(bounces.gatherers.size()),
            .linked_elements = bounces.linked_elements,
            .gatherers = bounces.gatherers.size(),
            .branches = bounces.branches.size(),
            .goal = bounces.goal};
  attempt([this] { call_interlude_(farm::to_wire(order_)); });
}

bool BounceTeam::begin(const radiosity::Bounces& bounces) {
  attempt([&] {
    for (int rank = 1; rank <= order_.members; ++rank) {
      const auto send = [&](BounceTag tag, auto items) {
        exchange_.send_items(rank, tag, items);
        bytes_sent_ += items.size_bytes();
      };
      if (reports_.empty()) {
        send(BounceTag::elements, bounces.elements);
        send(BounceTag::branches, bounces.branches);
        send(BounceTag::gatherers, order_.part_of(rank, bounces.gatherers));
        send(BounceTag::links, order_.part_of(rank, bounces.links));
      }
      send(BounceTag::impulses, order_.part_of(rank, bounces.impulses));
    }
    exchange_.wait();
  });
  return order_.members > 0;
}

std::optional<radiosity::Bounces::Result> BounceTeam::end(std::span<radiosity::Rgb> gains) {
  attempt([this] {
    gains_.resize(order_.gatherers);
    reports_.resize(order_.members);
    for (int rank = 1; rank <= order_.members; ++rank) {
      exchange_.receive_items(rank, BounceTag::gains, order_.part_of(rank, std::span(gains_)));
      exchange_.receive_items(rank, BounceTag::report, std::span(&reports_[rank - 1], 1));
    }
    exchange_.wait();
  });
  if (order_.members == 0) return std::nullopt;
  std::ranges::copy(gains_, gains.begin());
  bytes_sent_ += gains.size_bytes();
  for (const worker::BounceReport& report : reports_) bytes_sent_ += report.bytes_pooled;
  return reports_.front().result;
}

}  // namespace tessarun::master

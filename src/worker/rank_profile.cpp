#include "worker/rank_profile.hpp"

#include <ctime>

#include "common/store/archive.hpp"
#include "common/system/machine.hpp"

namespace tessarun::worker {
namespace {

using Kind = RankProfile::Track::Kind;

RankProfile rank_profile_of(const Profile& profile) {
  RankProfile rank_profile{.message_seconds = profile.messages.seconds(),
                           .wait_seconds = profile.waits.seconds(),
                           .cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
                           .peak_memory_bytes = peak_memory_bytes()};
  for (int thread = 0; thread < std::ssize(profile.threads); ++thread) {
    rank_profile.tracks.push_back({Kind::tasks, thread, profile.threads[thread].tasks.spans()});
    rank_profile.tracks.push_back({Kind::splits, thread, profile.threads[thread].splits.spans()});
  }
  rank_profile.tracks.push_back({Kind::messages, 0, profile.messages.spans()});
  rank_profile.tracks.push_back({Kind::waits, 0, profile.waits.spans()});
  return rank_profile;
}

}  // namespace

std::vector<RankProfile> gather_profiles(const mpi::World& world) {
  RankProfile own = rank_profile_of(world.profile());
  Bytes nothing;
  world.broadcast(nothing);  // The others sleep here while rank 0 writes its files.
  world.meet();
  own.closed_at = world.now();

  std::vector<RankProfile> profiles;
  for (Bytes& bytes : world.gather(to_bytes(own))) {
    RankProfile& rank_profile = profiles.emplace_back(from_bytes<RankProfile>(std::move(bytes)));
    if (mpi::is_simulated()) continue;  // One clock serves all ranks.
    for (RankProfile::Track& track : rank_profile.tracks) {
      for (Span& span : track.spans) {
        span.start += own.closed_at - rank_profile.closed_at;
        span.end += own.closed_at - rank_profile.closed_at;
      }
    }
  }
  return profiles;
}

}  // namespace tessarun::worker

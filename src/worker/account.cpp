#include "worker/account.hpp"

#include "common/base/archive.hpp"

namespace tessarun::worker {
namespace {

using Kind = Account::Track::Kind;

Account account_of(const Timesheet& sheet) {
  Account account{sheet.messages.seconds(), sheet.waits.seconds()};
  for (int thread = 0; thread < std::ssize(sheet.threads); ++thread) {
    account.tracks.push_back({Kind::tasks, thread, sheet.threads[thread].tasks.spans()});
    account.tracks.push_back({Kind::splits, thread, sheet.threads[thread].splits.spans()});
  }
  account.tracks.push_back({Kind::messages, 0, sheet.messages.spans()});
  account.tracks.push_back({Kind::waits, 0, sheet.waits.spans()});
  return account;
}

}  // namespace

std::vector<Account> gather_accounts(const mpi::World& world) {
  Account own = account_of(world.timesheet());
  Bytes nothing;
  world.broadcast(nothing);  // The others sleep here while rank 0 writes its files.
  world.meet();
  own.closed_at = world.now();

  std::vector<Account> accounts;
  for (Bytes& bytes : world.gather(to_bytes(own))) {
    Account& account = accounts.emplace_back(from_bytes<Account>(std::move(bytes)));
    for (Account::Track& track : account.tracks) {
      for (Span& span : track.spans) {
        span.start += own.closed_at - account.closed_at;
        span.end += own.closed_at - account.closed_at;
      }
    }
  }
  return accounts;
}

}  // namespace tessarun::worker

#include "worker/life/courier.hpp"

#include "common/system/clock.hpp"

namespace tessarun::worker {

std::vector<Bytes> Courier::carry(const BoxOf& givers, const BoxOf& takers,
                                  const std::function<Bytes(const life::Box&)>& copy) {
  const int self = world_.rank();
  const life::Box given = givers(self);
  const life::Box wanted = takers(self);
  std::vector<Bytes> batches;
  int senders = 0;
  for (int step = 1; step <= world_.size(); ++step) {
    const int rank = (self + step) % world_.size();
    if (rank != self && !givers(rank).within(wanted).empty()) ++senders;
    const life::Box box = given.within(takers(rank));
    if (!box.empty()) rank == self ? batches.push_back(copy(box)) : mailbox_.send(rank, copy(box));
  }
  for (Doorbell silent; senders > 0; --senders) {
    mailbox_.wait(never, silent);
    batches.push_back(mailbox_.receive().value().content);
  }
  mailbox_.flush();
  world_.meet();  // Or a rank that is ahead could send into the wrong delivery.
  return batches;
}

}  // namespace tessarun::worker

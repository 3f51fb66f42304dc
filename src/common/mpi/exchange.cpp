#include "common/mpi/exchange.hpp"

#include <vector>

#include "common/mpi/calls.hpp"

namespace tessarun::mpi {

constexpr int maxima_tag = 32767;

struct Exchange::Transfers {
  Communicator communicator;
  std::vector<MPI_Request> requests;
  std::span<std::int64_t> maxima;  ///< Empty unless they are being sought.
  std::vector<std::int64_t> heard;
  int reach = 0;  ///< They cover this many ranks so far.

  /// In each round a rank hears from one that is twice as far back, so all have heard from all in
  /// log2(ranks) rounds. Hearing twice does a maximum no harm.
  void spread_maxima(int rank, int ranks) {
    for (std::size_t index = 0; index < maxima.size(); ++index)
      maxima[index] = std::max(maxima[index], heard[index]);
    if (reach >= ranks) {
      maxima = {};
      return;
    }
    post(MPI_Irecv, "MPI_Irecv", (rank + ranks - reach) % ranks, maxima_tag,
         std::as_writable_bytes(std::span(heard)));
    post(MPI_Isend, "MPI_Isend", (rank + reach) % ranks, maxima_tag, std::as_bytes(maxima));
    reach *= 2;
  }

  /// `start` is MPI_Isend or MPI_Irecv.
  template <class Byte, class Start>
  void post(Start start, const char* name, int rank, int tag, std::span<Byte> bytes) {
    for (std::size_t offset = 0; offset < bytes.size(); offset += largest_piece_bytes) {
      const auto count = static_cast<int>(std::min(largest_piece_bytes, bytes.size() - offset));
      const auto lock = lock_library();
      check(start(&bytes[offset], count, MPI_BYTE, rank, tag, communicator.handle(),
                  &requests.emplace_back()),
            name);
    }
  }
};

Exchange::Exchange(const World& world)
    : world_(world), transfers_(world.size() > 1 ? std::make_unique<Transfers>() : nullptr) {}

Exchange::~Exchange() = default;

void Exchange::send(int rank, int tag, std::span<const std::uint8_t> bytes) {
  const Stopwatch sending(world_, &Profile::messages);
  world_.profile().traffic += {.peer = rank, .sent_bytes = bytes.size()};
  transfers_->post(MPI_Isend, "MPI_Isend", rank, tag, bytes);
}

void Exchange::receive(int rank, int tag, std::span<std::uint8_t> bytes) {
  const Stopwatch receiving(world_, &Profile::messages);
  world_.profile().traffic += {.peer = rank, .received_bytes = bytes.size()};
  transfers_->post(MPI_Irecv, "MPI_Irecv", rank, tag, bytes);
}

void Exchange::maximise(std::span<std::int64_t> values) {
  if (!transfers_) return;
  transfers_->maxima = values;
  transfers_->heard.assign(values.begin(), values.end());
  transfers_->reach = 1;
  push_on();
}

bool Exchange::push_on() {
  if (!transfers_) return true;
  pulse();
  std::vector<MPI_Request>& requests = transfers_->requests;
  if (requests.empty() && transfers_->maxima.empty()) return true;
  const Stopwatch moving(world_, &Profile::messages);
  while (true) {
    while (!requests.empty() && test(requests.back())) requests.pop_back();
    if (!requests.empty() || transfers_->maxima.empty()) return requests.empty();
    transfers_->spread_maxima(world_.rank(), world_.size());
  }
}

void Exchange::wait() {
  if (push_on()) return;
  const Stopwatch waiting(world_, &Profile::waits);
  Doorbell silent;
  poll_until([this] { return push_on(); }, never, silent);
}

}  // namespace tessarun::mpi

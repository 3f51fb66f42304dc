#include "common/mpi/exchange.hpp"

#include <vector>

#include "common/mpi/calls.hpp"

namespace tessarun::mpi {

struct Exchange::Transfers {
  Communicator communicator;
  std::vector<MPI_Request> requests;

  /// `start` is MPI_Isend or MPI_Irecv.
  template <class Byte, class Start>
  void post(Start start, const char* name, int rank, int tag, std::span<Byte> bytes) {
    for (std::size_t offset = 0; offset < bytes.size(); offset += largest_piece_bytes) {
      const auto count = static_cast<int>(std::min(largest_piece_bytes, bytes.size() - offset));
      check(start(&bytes[offset], count, MPI_BYTE, rank, tag, communicator.handle(),
                  &requests.emplace_back()),
            name);
    }
  }
};

Exchange::Exchange(const World& world)
    : transfers_(world.size() > 1 ? std::make_unique<Transfers>() : nullptr) {}

Exchange::~Exchange() = default;

void Exchange::send(int rank, int tag, std::span<const std::uint8_t> bytes) {
  transfers_->post(MPI_Isend, "MPI_Isend", rank, tag, bytes);
}

void Exchange::receive(int rank, int tag, std::span<std::uint8_t> bytes) {
  transfers_->post(MPI_Irecv, "MPI_Irecv", rank, tag, bytes);
}

void Exchange::maximise(std::span<std::int64_t> values) {
  if (!transfers_) return;
  check(MPI_Iallreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T,
                       MPI_MAX, transfers_->communicator.handle(),
                       &transfers_->requests.emplace_back()),
        "MPI_Iallreduce");
}

bool Exchange::push_on() {
  if (!transfers_) return true;
  pulse();
  std::vector<MPI_Request>& requests = transfers_->requests;
  while (!requests.empty() && test(requests.back())) requests.pop_back();
  return requests.empty();
}

void Exchange::wait() {
  if (push_on()) return;
  Doorbell silent;
  poll_until([this] { return push_on(); }, never, silent);
}

}  // namespace tessarun::mpi

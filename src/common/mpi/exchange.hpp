#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "common/mpi/world.hpp"

namespace tessarun::mpi {

/// Transfers that proceed while the caller computes. Their buffers must be left alone until wait()
/// returns. Construction and destruction are collective.
class Exchange {
 public:
  explicit Exchange(const World& world);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  /// To and from another rank, which must give the same length, and the same tag below 32767.
  void send(int rank, int tag, std::span<const std::uint8_t> bytes);
  void receive(int rank, int tag, std::span<std::uint8_t> bytes);

  /// The same for plain values, with a tag that is an enumerator.
  template <class Item>
  requires std::is_trivially_copyable_v<Item>
  void send_items(int rank, auto tag, std::span<Item> items) {
    send(rank, static_cast<int>(tag),
         {reinterpret_cast<const std::uint8_t*>(items.data()), items.size_bytes()});
  }
  template <class Item>
  requires std::is_trivially_copyable_v<Item>
  void receive_items(int rank, auto tag, std::span<Item> items) {
    receive(rank, static_cast<int>(tag),
            {reinterpret_cast<std::uint8_t*>(items.data()), items.size_bytes()});
  }

  /// Collective: each value becomes its maximum over the ranks.
  void maximise(std::span<std::int64_t> values);

  /// MPI moves data only inside its calls, so call this now and then. Returns whether all is done.
  bool push_on();
  void wait();

 private:
  struct Transfers;
  const World& world_;
  std::unique_ptr<Transfers> transfers_;  ///< Null in a world of one.
};

}  // namespace tessarun::mpi

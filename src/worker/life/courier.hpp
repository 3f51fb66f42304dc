#pragma once

#include <functional>

#include "common/life/geometry.hpp"
#include "common/mpi/mailbox.hpp"

namespace tessarun::worker {

/// Carries cells from one division of the board among the ranks to another. All of it is
/// collective.
class Courier {
 public:
  /// By rank. Every rank must know them all.
  using BoxOf = std::function<life::Box(int)>;

  explicit Courier(const mpi::World& world) : world_(world), mailbox_(world) {}

  /// Sends each taker the batch that `copy` makes of what this rank has of its box. Returns those
  /// that this rank is sent, in no order.
  [[nodiscard]] std::vector<Bytes> carry(const BoxOf& givers, const BoxOf& takers,
                                         const std::function<Bytes(const life::Box&)>& copy);

 private:
  const mpi::World& world_;
  mpi::Mailbox mailbox_;
};

}  // namespace tessarun::worker

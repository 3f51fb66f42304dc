#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "common/io/bytes.hpp"
#include "common/mpi/world.hpp"
#include "common/system/doorbell.hpp"

namespace tessarun::mpi {

struct Message {
  int sender = 0;
  Bytes content;
};

/// Messages of any length between ranks, in order for each pair. Construction and destruction
/// are collective.
class Mailbox {
 public:
  /// Long messages go in pieces of `piece_bytes`, which must be the same on all ranks; 0 is 1 GiB.
  explicit Mailbox(const World& world, std::size_t piece_bytes = 0);
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  /// Returns at once. Later calls of the other members push the message on its way.
  void send(int rank, Bytes content);

  /// The next message, if one has begun to arrive.
  [[nodiscard]] std::optional<Message> receive();

  /// Sleeps until a message begins to arrive, the bell rings or World::now() passes `deadline`.
  void wait(double deadline, Doorbell& doorbell);

  /// Waits until all but `allowed_bytes` of what was sent has left.
  void flush(std::size_t allowed_bytes = 0);

 private:
  class Link;
  const World& world_;
  std::unique_ptr<Link> link_;  ///< Null in a world of one.
};

}  // namespace tessarun::mpi

#pragma once

#include <streambuf>

#include "common/mpi/world.hpp"

namespace tessarun::mpi {

/// What rank 0 writes with sputn(), all other ranks must read with sgetn(). A long run of bytes
/// goes from where it lies to where it is wanted, so no rank holds a second copy. Needs two ranks.
class BroadcastStream final : public std::streambuf {
 public:
  explicit BroadcastStream(const World& world) : world_(world) {}

  /// For rank 0, after its last write.
  void flush();

 private:
  std::streamsize xsputn(const char* data, std::streamsize count) override;
  std::streamsize xsgetn(char* data, std::streamsize count) override;

  const World& world_;
  Bytes held_;
  std::size_t taken_ = 0;  ///< Of those.
};

}  // namespace tessarun::mpi

#include "common/mpi/broadcast_stream.hpp"

namespace tessarun::mpi {
namespace {

constexpr std::size_t long_run_bytes = std::size_t{256} << 10;

}  // namespace

void BroadcastStream::flush() {
  if (!held_.empty()) world_.broadcast(held_);
  held_.clear();
}

std::streamsize BroadcastStream::xsputn(const char* data, std::streamsize count) {
  const auto size = static_cast<std::size_t>(count);
  if (held_.size() + size >= long_run_bytes) flush();
  if (size < long_run_bytes) {
    held_.append(data, size);
  } else {
    world_.broadcast_content({const_cast<char*>(data), world_.broadcast_length(size)});
  }
  return count;
}

std::streamsize BroadcastStream::xsgetn(char* data, std::streamsize count) {
  for (std::span wanted(data, count); !wanted.empty();) {
    if (taken_ < held_.size()) {
      const std::size_t size = held_.copy(wanted.data(), wanted.size(), taken_);
      taken_ += size;
      wanted = wanted.subspan(size);
    } else if (const std::size_t size = world_.broadcast_length(0); size <= wanted.size()) {
      world_.broadcast_content(wanted.first(size));
      wanted = wanted.subspan(size);
    } else {
      held_.resize(size);
      world_.broadcast_content(held_);
      taken_ = 0;
    }
  }
  return count;
}

}  // namespace tessarun::mpi

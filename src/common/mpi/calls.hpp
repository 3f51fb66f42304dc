#pragma once

// For this folder's source files only.

#include <algorithm>
#include <array>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

#include "common/mpi/ticks.hpp"

namespace tessarun::mpi {

/// MPI counts are ints, so longer data goes in pieces of this size.
inline constexpr std::size_t largest_piece_bytes = std::size_t{1} << 30;

/// Calls come from the main thread, and on rank 0 from the heartbeat's, one at a time. Simulated
/// ranks have no such thread, and would take turns while holding the lock.
inline std::unique_lock<std::mutex> lock_library() {
  static std::mutex mutex;
  return under_smpi ? std::unique_lock<std::mutex>() : std::unique_lock(mutex);
}

#define CALL_MPI(function, ...) check((lock_library(), function(__VA_ARGS__)), #function)

inline void check(int code, const char* call) {
  note_return();
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw std::runtime_error(std::string(call) + " failed: " + text.data());
}

/// Keeps the Heartbeat going, if there is one. Blocking calls would not, so none is used.
void pulse();

inline bool test(MPI_Request& request, MPI_Status* status = MPI_STATUS_IGNORE) {
  pulse();
  int done = 0;
  CALL_MPI(MPI_Test, &request, &done, status);
  return done != 0;
}

/// Returns once `is_done()` holds, the bell rings or now() passes `deadline`.
///
/// MPI's own waits burn a core and never time out. This spins briefly, since most answers come at
/// once, and then sleeps for 3% of the time that it has waited, up to a millisecond.
template <class Predicate>
void poll_until(Predicate is_done, double deadline, Doorbell& doorbell) {
  constexpr double spin_seconds = 100e-6;
  constexpr double longest_sleep_seconds = 1e-3;
  const double start = now();
  while (!is_done()) {
    const double time = now();
    const double waited = time - start;
    const double sleep = waited < spin_seconds ? 0 : std::min(waited / 32, longest_sleep_seconds);
    if (time >= deadline || pause(std::min(sleep, deadline - time), waited, doorbell)) return;
  }
}

inline void await(MPI_Request& request) {
  Doorbell silent;
  poll_until([&request] { return test(request); }, never, silent);
}

/// For a transfer whose other side is known to be ready, and which moves only while it is polled.
inline void await_eagerly(MPI_Request& request) {
  if (under_smpi) return CALL_MPI(MPI_Wait, &request, MPI_STATUS_IGNORE);
  while (!test(request)) std::this_thread::yield();
}

/// A private copy of the world's communicator, so that a receive left over from one phase of a job
/// cannot take the next phase's first message. Construction and destruction are collective.
class Communicator {
 public:
  Communicator() {
#ifdef TESSARUN_SIMULATED
    // SMPI lacks MPI_Comm_idup. In this call it would book the other ranks' time as this one's.
    // Nor does it wait for them, as a real one does.
    CALL_MPI(MPI_Barrier, MPI_COMM_WORLD);
    smpi_bench_end();
    CALL_MPI(MPI_Comm_dup, MPI_COMM_WORLD, &handle_);
    smpi_bench_begin();
#else
    MPI_Request request = MPI_REQUEST_NULL;
    CALL_MPI(MPI_Comm_idup, MPI_COMM_WORLD, &handle_, &request);
    await(request);
#endif
  }
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator() {
    // A rank that throws must reach the abort in main() without waiting for the others.
    const auto lock = lock_library();
    if (std::uncaught_exceptions() == 0) MPI_Comm_free(&handle_);
  }

  [[nodiscard]] MPI_Comm handle() const { return handle_; }

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
};

}  // namespace tessarun::mpi

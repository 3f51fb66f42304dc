#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/io/bytes.hpp"
#include "common/system/profile.hpp"

namespace tessarun::mpi {

/// The rank that mpirun or srun gave this process, read from the environment before MPI starts.
[[nodiscard]] std::optional<int> rank_from_launcher();

/// How many it has started: 1 without a launcher, and 0 if it does not say.
[[nodiscard]] int ranks_from_launcher();

/// Whether this is the program that SimGrid's SMPI runs: all ranks in one process, one at a time.
[[nodiscard]] bool is_simulated();

/// The MPI library's name and version. Does not start MPI.
[[nodiscard]] std::string library_version();

/// All ranks of the job, and MPI's lifetime. Only the thread that made it may use it.
///
/// A world of one never starts MPI, which saves the start-up time and the need for ssh, and lets a
/// one-task step run the program many times.
class World {
 public:
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  /// Collective. A rank that fails alone must call abort() instead of getting here.
  ~World();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  /// Whether MPI tolerates other threads.
  [[nodiscard]] bool allows_threads() const { return allows_threads_; }
  /// Seconds since some fixed moment: steady_seconds(), unless time is simulated. For any thread.
  [[nodiscard]] double now() const;
  /// This rank's, simulated or real.
  [[nodiscard]] std::string host() const;
  [[nodiscard]] Profile& profile() const { return profile_; }

  /// For a long task without messages: call it every second or so, or the rank passes for hung.
  void show_life() const;

  /// Collective, and blocks without a heartbeat, so it comes before any work. Until then,
  /// broadcasts take no account of nodes.
  void find_nodes() const;

  /// Collective: returns on all ranks at nearly the same moment. They spin while they wait.
  void meet() const;

  /// Collective: gives every rank the `bytes` of rank 0. Ranks sleep while they wait for it. A long
  /// one crosses the network once for each node.
  void broadcast(Bytes& bytes) const;
  /// Its two halves, for bytes that are to land in place.
  [[nodiscard]] std::size_t broadcast_length(std::size_t length) const;
  void broadcast_content(std::span<char> bytes) const;

  /// Collective: on rank 0, every rank's `bytes` in rank order. For small values.
  [[nodiscard]] std::vector<Bytes> gather(const Bytes& bytes) const;

  /// Ends all ranks. Returns only in a world of one.
  void abort(int exit_code) const;

 private:
  class Nodes;

  mutable std::unique_ptr<Nodes> nodes_;
  bool started_ = false;
  bool allows_threads_ = true;
  int rank_ = 0;
  int size_ = 1;
  mutable Profile profile_;
};

/// Books its lifetime, less that of the phases within it, to the phase of this name.
class Phase {
 public:
  /// `name` is a literal.
  Phase(const World& world, std::string_view name);
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase();

 private:
  const World& world_;
  std::string_view outer_;
};

/// Books its lifetime in a lane of the main thread, unless another is running.
class Stopwatch {
 public:
  Stopwatch(const World& world, SpanLog Profile::*lane);
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch();

 private:
  const World& world_;
  SpanLog* lane_ = nullptr;
  double start_ = 0;
};

}  // namespace tessarun::mpi

#include "common/mpi/world.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <numeric>

#include "common/mpi/calls.hpp"
#include "common/system/machine.hpp"
#include "common/text/text.hpp"

namespace tessarun::mpi {

#ifdef TESSARUN_SIMULATED
void watch_memory() {
  constexpr double seconds_between_looks = 0.01;
  static const std::uint64_t limit = simulation_memory_bytes();
  static double next_look = 0;
  if (real_time_at_return < next_look) return;
  next_look = real_time_at_return + seconds_between_looks;
  if (peak_memory_bytes() <= limit) return;
  fmt::print(stderr,
             "error: the simulated ranks need over {} together, which is the limit here; simulate "
             "fewer ranks or a smaller job\n",
             size_text(limit));
  std::_Exit(EXIT_FAILURE);
}
#endif

std::optional<int> rank_from_launcher() {
  // Set by Open MPI's mpirun, by srun --mpi=pmix, and by MPICH's launcher or srun --mpi=pmi2.
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    if (const auto rank = environment_variable(name)) return std::stoi(*rank);
  }
  // Any other srun step of several tasks. MPI either copes or says why it cannot.
  const auto step_tasks = environment_variable("SLURM_STEP_NUM_TASKS");
  const auto task = environment_variable("SLURM_PROCID");
  if (step_tasks && task && *step_tasks != "1") return std::stoi(*task);
  return std::nullopt;
}

bool is_simulated() { return under_smpi; }

std::string library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  std::string version = text.data();
  std::ranges::replace(version, '\t', ' ');
  return version.substr(0, version.find_first_of(",\n"));
}

int ranks_from_launcher() {
  if (!rank_from_launcher()) return 1;
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const auto size = environment_variable(name)) return std::stoi(*size);
  }
  return 0;
}

/// The ranks that share memory, and the first of each such node. Construction is collective.
class World::Nodes {
 public:
  explicit Nodes(int rank) {
    CALL_MPI(MPI_Comm_split_type, MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &own_);
    int place = 0;
    CALL_MPI(MPI_Comm_rank, own_, &place);
    CALL_MPI(MPI_Comm_split, MPI_COMM_WORLD, place == 0 ? 0 : MPI_UNDEFINED, rank, &firsts_);
  }

  /// Those that a broadcast from rank 0 goes through, in their order. MPI_Finalize frees them.
  [[nodiscard]] std::vector<MPI_Comm> stages() const {
    return firsts_ == MPI_COMM_NULL ? std::vector{own_} : std::vector{firsts_, own_};
  }

 private:
  MPI_Comm own_ = MPI_COMM_NULL;
  MPI_Comm firsts_ = MPI_COMM_NULL;
};

World::World() : started_(under_smpi || ranks_from_launcher() != 1) {
  if (!started_) return;
  int provided = 0;
  CALL_MPI(MPI_Init_thread, nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  allows_threads_ = provided >= MPI_THREAD_SERIALIZED && !under_smpi;
  CALL_MPI(MPI_Comm_set_errhandler, MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  CALL_MPI(MPI_Comm_rank, MPI_COMM_WORLD, &rank_);
  CALL_MPI(MPI_Comm_size, MPI_COMM_WORLD, &size_);
}

World::~World() {
  if (started_) MPI_Finalize();
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): under SMPI they need MPI started.
double World::now() const { return mpi::now(); }

std::string World::host() const {
  if (!under_smpi) return host_name();
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  CALL_MPI(MPI_Get_processor_name, name.data(), &length);
  return name.data();
}

void World::show_life() const { pulse(); }
// NOLINTEND(readability-convert-member-functions-to-static)

void World::find_nodes() const {
  if (size_ > 2 && !under_smpi) nodes_ = std::make_unique<Nodes>(rank_);
}

void World::meet() const {
  if (size_ == 1) return;
  // SMPI's non-blocking one lets a rank go as soon as rank 0 has come.
  if (under_smpi) return CALL_MPI(MPI_Barrier, MPI_COMM_WORLD);
  MPI_Request request = MPI_REQUEST_NULL;
  CALL_MPI(MPI_Ibarrier, MPI_COMM_WORLD, &request);
  await_eagerly(request);
}

void World::broadcast(Bytes& bytes) const {
  if (size_ == 1) return;
  bytes.resize(broadcast_length(bytes.size()));
  broadcast_content(bytes);
}

// Only the length is awaited gently. Once it is here, rank 0 is sending the rest.
std::size_t World::broadcast_length(std::size_t length) const {
  MPI_Request request = MPI_REQUEST_NULL;
  CALL_MPI(MPI_Ibcast, &length, sizeof length, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
  const Stopwatch waiting(*this, rank_ == 0 ? &Profile::messages : &Profile::waits);
  await(request);
  return length;
}

void World::broadcast_content(std::span<char> bytes) const {
  const std::size_t length = bytes.size();
  const Stopwatch moving(*this, &Profile::messages);
  profile_.traffic += rank_ == 0 ? Traffic{Traffic::several, length} : Traffic{0, 0, length};
  constexpr std::uint64_t long_bytes = 1 << 16;
  for (std::size_t offset = 0; offset < length; offset += largest_piece_bytes) {
    const auto count = static_cast<int>(std::min(largest_piece_bytes, length - offset));
    if (under_smpi) {  // Its non-blocking one has rank 0 send every copy, as no real MPI does.
      CALL_MPI(MPI_Bcast, &bytes[offset], count, MPI_BYTE, 0, MPI_COMM_WORLD);
      continue;
    }
    for (MPI_Comm stage :
         nodes_&& length > long_bytes ? nodes_->stages() : std::vector<MPI_Comm>{MPI_COMM_WORLD}) {
      MPI_Request request = MPI_REQUEST_NULL;
      CALL_MPI(MPI_Ibcast, &bytes[offset], count, MPI_BYTE, 0, stage, &request);
      await_eagerly(request);
    }
  }
}

std::vector<Bytes> World::gather(const Bytes& bytes) const {
  if (size_ == 1) return {bytes};
  const auto length = static_cast<int>(bytes.size());
  std::vector<int> lengths(rank_ == 0 ? size_ : 0);
  MPI_Request request = MPI_REQUEST_NULL;
  CALL_MPI(MPI_Igather, &length, 1, MPI_INT, lengths.data(), 1, MPI_INT, 0, MPI_COMM_WORLD,
           &request);
  {
    const Stopwatch waiting(*this, &Profile::waits);
    await_eagerly(request);
  }
  const Stopwatch moving(*this, &Profile::messages);
  std::vector<int> offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  Bytes all(offsets.back(), '\0');
  profile_.traffic += rank_ == 0 ? Traffic{Traffic::several, 0, all.size() - bytes.size()}
                                 : Traffic{0, bytes.size()};
  CALL_MPI(MPI_Igatherv, bytes.data(), length, MPI_BYTE, all.data(), lengths.data(), offsets.data(),
           MPI_BYTE, 0, MPI_COMM_WORLD, &request);
  await_eagerly(request);
  std::vector<Bytes> parts;
  for (std::size_t rank = 0; rank < lengths.size(); ++rank) {
    parts.push_back(all.substr(offsets[rank], lengths[rank]));
  }
  return parts;
}

void World::abort(int exit_code) const {
  const auto lock = lock_library();
  if (size_ > 1) MPI_Abort(MPI_COMM_WORLD, exit_code);
}

Phase::Phase(const World& world, std::string_view name)
    : world_(world), outer_(world.profile().phases.enter(name, world.now())) {}

Phase::~Phase() { world_.profile().phases.enter(outer_, world_.now()); }

Stopwatch::Stopwatch(const World& world, SpanLog Profile::*lane) : world_(world) {
  if (std::exchange(world.profile().is_clocked, true)) return;
  lane_ = &(world.profile().*lane);
  start_ = world.now();
}

Stopwatch::~Stopwatch() {
  if (lane_ == nullptr) return;
  const double end = std::max(world_.now(), start_);
  lane_->add({.start = start_,
              .end = end,
              .seconds = end - start_,
              .name = std::bit_cast<std::uint64_t>(start_),  // Each is a piece of its own.
              .traffic = std::exchange(world_.profile().traffic, {})});
  world_.profile().is_clocked = false;
}

}  // namespace tessarun::mpi

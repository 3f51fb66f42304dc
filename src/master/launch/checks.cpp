#include "master/launch/checks.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "common/mpi/world.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::master {

void require_joined_tasks(std::optional<int> world_size) {
  const std::string tasks = environment_variable("SLURM_STEP_NUM_TASKS").value_or("1");
  if (tasks == "1" || environment_variable("OMPI_COMM_WORLD_RANK")) return;
  // Open MPI 4 would abort in MPI_Init, and Open MPI 5 would run each task alone.
  const bool has_process_manager =
      environment_variable("PMIX_RANK") || environment_variable("PMI_RANK");
  const bool is_doomed = !has_process_manager && mpi::library_version().starts_with("Open MPI");
  if (!is_doomed && (world_size != 1 || environment_variable("PMI_SIZE") == "1")) return;
  throw InputError(fmt::format(
      "srun has started {} separate one-rank jobs; start them with srun --mpi=pmix, or unset "
      "SLURM_STEP_NUM_TASKS if each is meant to run alone",
      tasks));
}

void require_own_launcher(int world_size) {
  const auto started = environment_variable("OMPI_COMM_WORLD_SIZE");
  const std::string ranks = started.value_or(environment_variable("PMI_SIZE").value_or("1"));
  if (world_size > 1 || ranks == "1" || mpi::is_simulated()) return;
  throw InputError(
      fmt::format("this launcher has started {} separate one-rank jobs; use that of the MPI that "
                  "tessarun was built with, {}",
                  ranks, mpi::library_version()));
}

// The launcher removes its folder when the launch ends.
void require_first_run() {
  const auto folder = environment_variable("PMIX_SERVER_TMPDIR");
  const auto launch = environment_variable("PMIX_NAMESPACE");
  if (!folder || !launch || mpi::ranks_from_launcher() == 1) return;
  if (!launch->starts_with("slurm") && !mpi::library_version().starts_with("Open MPI v4")) return;
  const std::string mark =
      fmt::format("{}/tessarun-{}-{}", *folder, *launch, *mpi::rank_from_launcher());
  if (mknod(mark.c_str(), S_IFREG | 0600, 0) == 0 || errno != EEXIST) return;
  throw InputError(
      "MPI starts only once in each srun step or mpirun, and this one has run tessarun "
      "before; give each command an srun or mpirun of its own");
}

bool is_under_open_mpirun() { return environment_variable("OMPI_COMM_WORLD_RANK").has_value(); }

std::optional<std::string> clean_stop_advice() {
  if (is_under_open_mpirun())
    return fmt::format("To stop with time to save, run kill -USR1 {} on {}", getpid(), host_name());
  const auto job = environment_variable("SLURM_JOB_ID");
  const bool is_in_batch_script = environment_variable("TESSARUN_STATUS_FILE").has_value();
  if (!job || !mpi::rank_from_launcher() || is_in_batch_script) return std::nullopt;
  return fmt::format("To stop with time to save, run scancel --signal=TERM {}.{}", *job,
                     environment_variable("SLURM_STEP_ID").value_or("0"));
}

void require_binary_standard_output() {
  if (!environment_variable("PRTE_LAUNCHED")) return;
  throw InputError(
      "Open MPI 5's mpirun damages binary standard output; run mkfifo film.y4m, and give that pipe "
      "to -o and to the reader");
}

void require_one_build(const std::vector<Machine>& ranks, Log& log) {
  const Machine& first = ranks.front();
  bool has_warned = false;
  for (std::size_t rank = 1; rank < ranks.size(); ++rank) {
    const Machine& other = ranks[rank];
    if (other.build != first.build) {
      throw InputError(
          fmt::format("rank {} on {} runs build {}, but rank 0 runs {}; give all nodes one "
                      "program, by its full path on a shared file system",
                      rank, other.host, other.build, first.build));
    }
    if (other.program_bytes == first.program_bytes || std::exchange(has_warned, true)) continue;
    log.warn(
        fmt::format("rank {} on {} runs another program file than rank 0; if it was built from "
                    "other sources, give all nodes one file",
                    rank, other.host));
  }
}

std::optional<std::string> pinning_warning(const std::vector<Machine>& ranks,
                                           const farm::WorkerMap& worker_map) {
  for (int rank = 0; rank < worker_map.ranks(); ++rank) {
    const int threads = worker_map.workers_on(rank);
    const auto cpus = static_cast<int>(ranks[rank].cpus.size());
    if (threads <= cpus || cpus == 0 || cpus >= ranks[rank].host_cpus) continue;
    return fmt::format(
        "rank {0} on {1} has {2} threads but is pinned to {3}; use mpirun --bind-to none or "
        "--map-by slot:PE={2}, or srun --cpus-per-task={2}",
        rank, ranks[rank].host, threads, counted(cpus, "core"));
  }
  return std::nullopt;
}

}  // namespace tessarun::master

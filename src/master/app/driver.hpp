#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "common/system/clock.hpp"
#include "common/text/json.hpp"
#include "common/text/log.hpp"
#include "master/app/ending.hpp"
#include "master/cli/command_line.hpp"
#include "master/cli/common_options.hpp"
#include "master/launch/worker_map.hpp"
#include "master/outputs/outputs.hpp"
#include "worker/launch.hpp"

namespace tessarun::master {

/// What rank 0's driver works with.
struct Job {
  const worker::Context& context;
  const CommonOptions& options;
  Log& log;
  const std::vector<Machine>& machines;  ///< By rank.
  const Settings& settings;              ///< All that the user gave.
  const Command& command;
  Outputs& outputs;

  [[nodiscard]] double now() const { return context.world.now(); }
  /// When the user's time limit ends, for computing that began at `start`.
  [[nodiscard]] double deadline(double start) const {
    return start + options.time_limit_seconds.value_or(never);
  }
  [[nodiscard]] double deadline() const { return deadline(now() - compute_seconds()); }

  /// Driver::prepare() is the phase "read", and Driver::run() "compute", but for these scopes.
  [[nodiscard]] mpi::Phase phase(std::string_view name) const { return {context.world, name}; }
  /// The rest of Driver::run() is the phase "write".
  void begin_writing() const { context.world.profile().phases.enter("write", now()); }
  /// So far; see Phases::compute_seconds().
  [[nodiscard]] double compute_seconds() const;
};

/// Embree's answers also differ in the last bit between makers of CPU. Says so if this job's ranks
/// have several, or another than the `earlier` cpu_makers() of the job, which may be empty.
void warn_of_other_cpu_makers(const Job& job, const std::string& earlier);

/// The instruction set for Embree, whose answers differ in the last bit between sets: one that all
/// ranks have, and if possible the one that an `earlier` run of the job used.
[[nodiscard]] Isa isa_for_rays(const Job& job, std::optional<Isa> earlier);

/// What rank 0 may use while the workers wait: a thread for each of those on its host, as far as
/// it is allowed their CPUs.
[[nodiscard]] int threads_between_rounds(const Job& job);

struct RankFigures {
  double busy_seconds = 0;  ///< The mean over the rank's computing threads.
  std::uint64_t tasks = 0;
  Json::Members extra{};

  // The master fills these in. With busy_seconds, they add up to the compute time.
  double communication_seconds = 0;
  double serial_seconds = 0;  ///< Rank 0's scheduling, and the work that it cannot share.
  double idle_seconds = 0;
};

/// What a run did: the workload's part of the run record, and of the summary.
struct Outcome {
  using Lines = std::vector<std::pair<std::string, std::string>>;

  Ending ending = Ending::complete;
  bool resumed = false;
  double compute_seconds = 0;  ///< The master fills it in, from the phases.
  Json::Members seconds{};     ///< Besides total and compute.
  Json::Members result;        ///< The same for any ranks, threads, schedule or restart.
  Json::Members work;          ///< What this run alone did.
  std::vector<RankFigures> ranks;
  std::vector<std::string> table;  ///< Rows that are printed above the summary.
  Lines summary;                   ///< Labels and their text.
  /// Such as outputs that could not be written. The result is still printed, and the exit code
  /// is 1.
  std::vector<std::string> failures;

  bool has_own_time = true;           ///< Worth a line of the summary.
  bool took_standard_output = false;  ///< The summary then goes to standard error.

  /// Runs `write`, and notes a std::system_error among the failures.
  void try_to_write(const std::function<void()>& write);

  /// The same if `path` was given, and then names it in the summary.
  void write_output(std::string label, const std::filesystem::path& path,
                    const std::function<void()>& write);
};

/// Rank 0's side of one command.
class Driver {
 public:
  virtual ~Driver() = default;

  /// The command's own options, which store into this driver.
  [[nodiscard]] virtual Options declare() = 0;

  /// Asked once the options are stored.
  [[nodiscard]] virtual MasterRole master_role() const { return MasterRole::scheduler; }

  /// Whether it makes use of --checkpoint, as a ResumableDriver does.
  [[nodiscard]] virtual bool can_resume() const { return false; }

  /// Whether running it again continues it even so.
  [[nodiscard]] virtual bool keeps_own_progress() const { return false; }

  /// False if its result is a measurement, which may differ from run to run.
  [[nodiscard]] virtual bool repeats_its_result() const { return true; }

  /// Reads and checks all input, while the other ranks wait. An InputError from here ends the job
  /// cleanly, with exit code 2; one from run() aborts it like any other exception.
  virtual void prepare(const Job& job) = 0;

  /// Collective with Workload::serve on the other ranks.
  [[nodiscard]] virtual Outcome run(const Job& job) = 0;
};

/// A row of the program's table of commands.
struct Workload {
  std::string name;  ///< Two words: "puzzle solve".
  std::string summary;
  std::string examples;  ///< Indented lines for --help; the first also appears in the overview.
  std::unique_ptr<Driver> (*make_driver)();
  void (*serve)(const worker::Context&) = nullptr;  ///< Null if rank 0 does it all.
  worker::Errand errand = nullptr;  ///< If Driver::prepare() calls worker::run_errand().
};

/// Equal for programs that can be ranks of one job.
[[nodiscard]] std::string build_of(const std::vector<Workload>& workloads);

}  // namespace tessarun::master

#include <fmt/core.h>
#include <malloc.h>

#include <exception>
#include <system_error>

#include "common/io/files.hpp"
#include "common/mpi/heartbeat.hpp"
#include "common/system/signals.hpp"
#include "common/text/text.hpp"
#include "master/app/master.hpp"
#include "master/app/stop_reason.hpp"
#include "master/launch/checks.hpp"
#include "master/report/batch_log.hpp"
#include "master/study/launchers.hpp"
#include "worker/rank_profile.hpp"
#include "workloads.hpp"

namespace tessarun {
namespace {

// Rank 0 alone speaks for the job, so the other ranks always leave with 0.
ExitCode run_worker(const mpi::World& world, Log& log) {
  catch_stop_signals();
  worker::gather_machines(world, master::build_of(workloads()));
  const worker::Launch launch = worker::share_launch(world);
  if (launch.workload == worker::Launch::nothing) return ExitCode::complete;
  try {
    mpi::Heartbeat heartbeat(world, launch.timeout_seconds);
    if (worker::await_verdict(world, launch, workloads().at(launch.workload).errand)) {
      if (const auto serve = workloads().at(launch.workload).serve) serve(launch.context(world));
      worker::gather_profiles(world);
    }
    heartbeat.dismiss();
  } catch (const mpi::RankLost&) {
    log.error(fmt::format("rank 0 has been silent for {}, so the job ends; any checkpoint stands",
                          duration_text(launch.timeout_seconds)));
    world.abort(static_cast<int>(ExitCode::failure));
  }
  return ExitCode::complete;
}

// Each pass or frame frees large blocks that the next one needs again. By default they would go
// back to the system, and cost a page fault for each 4 KiB.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  // Simulated ranks share a heap, and one would be charged for giving back what all had freed.
  mallopt(M_TRIM_THRESHOLD, mpi::is_simulated() ? -1 : 128 << 20);
}

ExitCode run(const std::vector<std::string>& arguments, Log& log) {
  if (master::only_asks_for_text(arguments)) {
    if (mpi::rank_from_launcher().value_or(0) != 0) return ExitCode::complete;
    return master::Master(workloads(), arguments, log).print_requested_text();
  }

  keep_freed_memory();
  catch_warning_signal();
  master::require_joined_tasks(std::nullopt);
  master::require_first_run();
  const std::jthread clock = mpi::is_simulated() ? std::jthread() : skip_suspended_time();
  const mpi::World world;
  master::require_joined_tasks(world.size());
  master::require_own_launcher(world.size());
  std::string cause;
  try {
    if (world.rank() != 0) return run_worker(world, log);
    return master::Master(workloads(), arguments, log).run(world);
  } catch (const std::bad_alloc&) {
    cause = "out of memory";
  } catch (const std::system_error& error) {
    const bool lacks_threads = error.code() == std::errc::resource_unavailable_try_again;
    cause = lacks_threads ? "cannot start so many threads; lower --threads" : error.what();
  } catch (const std::exception& error) {
    cause = error.what();
  } catch (...) {
    cause = "an exception of unknown type";
  }
  log.error(fmt::format("rank {} on {} failed: {}", world.rank(), host_name(), cause));
  world.abort(static_cast<int>(ExitCode::failure));
  return ExitCode::failure;
}

}  // namespace
}  // namespace tessarun

// Visible, so that SMPI finds it in the simulated program.
[[gnu::visibility("default")]] int main(int argc, char** argv) {
  tessarun::reserve_standard_streams();
  tessarun::Log log;
  if (tessarun::master::is_batch_log()) log.show_times();
  try {
    return static_cast<int>(
        tessarun::run(tessarun::master::study::simulated_arguments({argv + 1, argv + argc}), log));
  } catch (const tessarun::InputError& error) {
    if (tessarun::mpi::rank_from_launcher().value_or(0) == 0) {
      log.error(error.what());
      tessarun::master::record_status("bad-input");
    }
    return static_cast<int>(tessarun::ExitCode::bad_input);
  } catch (const std::exception& error) {
    log.error(fmt::format("cannot start: {}", error.what()));
    return static_cast<int>(tessarun::ExitCode::failure);
  }
}

#include "master/study/launchers.hpp"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "common/io/files.hpp"
#include "common/mpi/world.hpp"
#include "common/system/machine.hpp"
#include "common/text/errors.hpp"
#include "master/study/command.hpp"

namespace tessarun::master::study {
namespace {

using Kind = Folder::Kind;

constexpr const char* arguments_variable = "TESSARUN_SIMULATED_ARGUMENTS";

std::filesystem::path simulated_program() {
  return this_program().parent_path() / "tessarun-simulated";
}

Words mpirun_words(const Study& study, const Layout& layout) {
  const std::string& binding = study.conditions.binding;
  Words words{study.mpirun, "-n", std::to_string(layout.ranks)};
  if (!mpi::library_version().starts_with("Open MPI")) {
    if (layout.ranks_per_node > 0)
      words.insert(words.end(), {"-ppn", std::to_string(layout.fullest_node())});
    words.insert(
        words.end(),
        {"-bind-to", binding == "core" ? fmt::format("core:{}", layout.threads) : binding});
    return words;
  }
  std::string mapping =
      layout.ranks_per_node > 0 ? fmt::format("ppr:{}:node", layout.fullest_node()) : "slot";
  if (binding == "core") mapping += fmt::format(":PE={}", layout.threads);
  if (layout.ranks_per_node == 0 && (binding == "socket" || binding == "numa")) mapping = binding;
  words.insert(words.end(), {"--oversubscribe", "--map-by", mapping, "--bind-to", binding});
  return words;
}

constexpr const char* fence_variable = "SLURM_PMIX_FENCE";

Words srun_words(const Study& study, const Layout& layout) {
  static const std::map<std::string, std::string> bindings{
      {"none", "none"}, {"core", "cores"}, {"socket", "sockets"}, {"numa", "ldoms"}};
  Words words{"srun", "--mpi=" + environment_variable("TESSARUN_MPI").value_or("pmix"),
              "--kill-on-bad-exit", fmt::format("--cpus-per-task={}", layout.threads),
              "--cpu-bind=" + bindings.at(study.conditions.binding)};
  if (study.conditions.uses_slurm()) return words;  // The run has the whole job.
  words.push_back(fmt::format("--ntasks={}", layout.ranks));
  if (layout.nodes() > 0) {
    words.push_back(fmt::format("--nodes={}", layout.nodes()));
    words.push_back(fmt::format("--ntasks-per-node={}", layout.fullest_node()));
  } else {
    words.push_back(fmt::format("--nodes=1-{}", layout.ranks));
  }
  return words;
}

// smpirun also splits the name of the host file, so that comes as its standard input.
Words smpirun_words(const Run& run, const Folder& folder) {
  return {"smpirun", "-quiet", "-np", std::to_string(run.point.layout.ranks), "-platform",
          folder.file(run, Kind::cluster), "-hostfile", "/dev/stdin",
          // The ranks keep nothing of their own in globals.
          "-no-privatize", "--log=root.thres:warning", "--cfg=smpi/host-speed:1Gf",
          // SimGrid's defaults are fitted to TCP over gigabit Ethernet.
          "--cfg=smpi/lat-factor:0:1", "--cfg=smpi/bw-factor:0:1", "--cfg=network/TCP-gamma:0",
          "--cfg=network/crosstraffic:0", "--cfg=smpi/async-small-thresh:65536",
          "--cfg=smpi/bcast:binomial_tree",
          // What a poll, a send and a receive cost, besides the time that is measured around them.
          // Those of a receive are Open MPI's in shared memory: seconds, and seconds a byte.
          "--cfg=smpi/test:1e-7", "--cfg=smpi/iprobe:1e-7", "--cfg=smpi/grow-injected-times:no",
          "--cfg=smpi/wtime:0", "--cfg=smpi/ois:0:3e-7:0", "--cfg=smpi/or:0:4.4e-7:2.3e-10"};
}

/// Nodes on one switch that never blocks. Within a node, a copy through shared memory.
std::string cluster_xml(const Conditions& conditions, int nodes, int cores) {
  return fmt::format(R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="node-" suffix="" radical="0-{}" core="{}" speed="{}Gf"
           bw="{}Gbps" lat="{}us" sharing_policy="SPLITDUPLEX" loopback_bw="10GBps" loopback_lat="0.3us"/>
</platform>
)",
                     nodes - 1, cores, conditions.core_speed, conditions.gigabits,
                     conditions.latency_us / 2);
}

void require_program(const std::string& program, std::string_view advice) {
  if (!is_installed(program))
    throw InputError(fmt::format("the study needs {}, which is not here; {}", program, advice));
}

}  // namespace

std::filesystem::path this_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

void require_launcher(const Study& study) {
  if (study.conditions.uses_slurm())
    return require_program("sbatch", "run it on the cluster's login node");
  if (study.conditions.launcher == "srun") {
    if (!environment_variable("SLURM_JOB_ID"))
      throw InputError(
          "--launcher srun runs inside an allocation; start it from salloc or a batch script, or "
          "use --launcher slurm");
    return require_program("srun", "put Slurm's programs on the PATH");
  }
  if (!study.conditions.is_simulated())
    return require_program(study.mpirun, "load your MPI, or see --mpirun");
  require_program("smpirun", "install SimGrid (libsimgrid-dev)");
  require_program(simulated_program(),
                  "build again now that SimGrid is installed, as ./run.sh does");
}

Process launch_of(const Study& study, const Run& run, const Folder& folder) {
  const Conditions& conditions = study.conditions;
  Words arguments = with_flag(run.point.words, "json", "true");
  arguments = with_flag(arguments, "output-dir", folder.file(run, Kind::outputs));
  if (run.repeat == 1) arguments = with_flag(arguments, "trace", folder.file(run, Kind::trace));

  Process process{.folder = conditions.folder,
                  .environment = {{"TESSARUN_CHECKPOINT", {}}, {"TESSARUN_STATUS_FILE", {}}}};
  Words& words = process.words;
  if (conditions.is_simulated()) {
    words = smpirun_words(run, folder);
    process.input = folder.file(run, Kind::hosts);
    process.environment[arguments_variable] = nlohmann::json(std::exchange(arguments, {})).dump();
  } else if (conditions.uses_slurm() || conditions.launcher == "srun") {
    words = srun_words(study, run.point.layout);
    // The allocation's own would bind every step.
    if (!conditions.uses_slurm()) process.environment["SLURM_NTASKS_PER_NODE"] = std::nullopt;
    // With Slurm's default fence, MPI_Init can crash; see docs/slurm.md.
    process.environment[fence_variable] = environment_variable(fence_variable).value_or("ring");
  } else {
    words = mpirun_words(study, run.point.layout);
  }
  words.insert(words.end(), conditions.launcher_options.begin(), conditions.launcher_options.end());
  words.push_back(conditions.is_simulated() ? simulated_program() : this_program());
  words.insert(words.end(), arguments.begin(), arguments.end());
  return process;
}

void prepare_launch(const Study& study, const Run& run, const Folder& folder) {
  if (!study.conditions.is_simulated()) return;
  const int ranks = run.point.layout.ranks;
  const int per_node = std::max(run.point.layout.fullest_node(), 1);
  std::string hosts;
  for (int rank = 0; rank < ranks; ++rank) hosts += fmt::format("node-{}\n", rank / per_node);
  write_file(folder.file(run, Kind::hosts), hosts);
  write_file(folder.file(run, Kind::cluster), cluster_xml(study.conditions.for_point(run.point),
                                                          (ranks - 1) / per_node + 1, per_node));
}

Words simulated_arguments(Words typed) {
  const auto passed = environment_variable(arguments_variable);
  return passed && mpi::is_simulated() ? nlohmann::json::parse(*passed).get<Words>()
                                       : std::move(typed);
}

}  // namespace tessarun::master::study

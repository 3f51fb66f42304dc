#include "slurm/cluster.hpp"

#include <csignal>
#include <thread>

#include "common/io/files.hpp"

namespace tessarun::test {
namespace {

const Words fresh_namespaces{"--pid", "--fork", "--kill-child", "--mount-proc", "--net", "--uts"};

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

void SlurmTest::SetUp() {
  if (Running({"-c", "for p in slurmctld slurmd munged ip; do command -v $p || exit 1; done"},
              alone, "sh")
          .wait()
          .exit_code != 0) {
    GTEST_SKIP() << "slurmctld, slurmd, munge or iproute2 is missing";
  }
  const Finished trial =
      Running(fresh_namespaces + Words{"ip", "link", "add", "type", "veth"}, alone, "unshare")
          .wait();
  if (trial.exit_code != 0) GTEST_SKIP() << "namespaces are not allowed here: " << trial.errors;
  cluster_.emplace(
      fresh_namespaces + Words{"bash", source_path("tests/slurm/cluster.sh"), scratch.path()},
      alone, "unshare");
  await_file(scratch.path("ready"));
  ASSERT_TRUE(std::filesystem::exists(scratch.path("ready")));
}

void SlurmTest::TearDown() {
  if (!cluster_) return;
  kill(cluster_->process(), SIGKILL);
  const std::string errors = cluster_->wait().errors;
  if (HasFailure()) std::cerr << errors << Running({scratch.path("log")}, alone, "cat").wait().out;
}

Finished SlurmTest::on_head(const Words& command) const {
  const std::string spaces = "/proc/" + std::to_string(cluster_.value().process()) + "/ns/";
  const Words enter{"--pid=" + spaces + "pid_for_children", "--mount=" + spaces + "mnt",
                    "--net=" + spaces + "net", "--uts=" + spaces + "uts", "--wd=" + scratch.path()};
  const Words settings{"env",
                       "-u",
                       "OMPI_MCA_btl",
                       "-u",
                       "OMPI_MCA_btl_tcp_if_include",
                       "-u",
                       "TMPDIR",
                       "OMPI_MCA_mpi_yield_when_idle=1",
                       "SLURM_CONF=" + scratch.path("slurm.conf"),
                       std::string("TESSARUN=") + TESSARUN_PROGRAM,
                       "bash",
                       "-c",
                       R"(source "$0" && exec "$@")",
                       source_path("slurm/site.sh")};
  return Running(enter + settings + command, alone, "nsenter").wait();
}

std::string SlurmTest::submit(const Words& options, const Words& arguments) const {
  const Finished submitted = on_head(Words{"sbatch", "--parsable", "-o", "out", "-e", "log"} +
                                     options + Words{source_path("slurm/job.sbatch")} + arguments);
  EXPECT_EQ(submitted.exit_code, 0) << submitted.errors;
  return first_line(submitted.out);
}

std::string SlurmTest::settled_state(const std::string& job) const {
  std::string state;
  for (int tries = 0; tries < 600; ++tries) {
    state = first_line(
        on_head({"squeue", "--noheader", "--states", "all", "--jobs", job, "--format", "%T %r"})
            .out);
    if (state == "PENDING BeginTime") return "REQUEUED";
    state.erase(std::min(state.find(' '), state.size()));
    if (state != "PENDING" && state != "RUNNING" && state != "COMPLETING") break;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return state;
}

nlohmann::json SlurmTest::last_record(const std::string& file) const {
  const std::string text = read_file(scratch.path(file));
  return nlohmann::json::parse(first_line(text.substr(text.rfind("{\"schema\""))));
}

}  // namespace tessarun::test

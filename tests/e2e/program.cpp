#include "e2e/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <sstream>
#include <thread>

#include "common/io/files.hpp"

namespace tessarun::test {
namespace {

// Open MPI's ranks are mpirun's children, and MPICH's its grandchildren.
void signal_rank_below(pid_t process, int rank, int signal) {
  const std::filesystem::path folder = "/proc/" + std::to_string(process);
  // A stream, since a rank may have ended by now.
  std::ifstream variables(folder / "environ");
  for (std::string variable; std::getline(variables, variable, '\0');) {
    if (!variable.starts_with("OMPI_COMM_WORLD_RANK=") && !variable.starts_with("PMI_RANK="))
      continue;
    if (variable.ends_with("=" + std::to_string(rank))) kill(process, signal);
    return;
  }
  std::error_code ignored;
  for (const auto& thread : std::filesystem::directory_iterator(folder / "task", ignored)) {
    std::ifstream children(thread.path() / "children");
    for (pid_t child = 0; children >> child;) signal_rank_below(child, rank, signal);
  }
}

}  // namespace

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::map<std::string, std::string> files_in(const std::string& path) {
  if (!std::filesystem::is_directory(path)) return {{"", read_file(path)}};
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(path)] = read_file(entry);
  }
  return files;
}

std::vector<Words> small_jobs() {
  const std::string scene = source_path("configs/room.obj");
  return {
      {"puzzle", "solve", small_puzzle, "-o", "all.jsonl"},
      {"life", "run", "--size", "1500x1500", "--generations", "150", "--frame-every", "50",
       "--snapshots", "frames"},
      {"life", "census", "--soups", "400", "-o", "objects.csv"},
      {"radiosity", "solve", scene, "--tolerance", "0.3", "--max-samples", "32", "-o", "lit.ply"},
      {"radiosity", "annual", scene, "--weather", "builtin:synthetic", "--grid", "floor",
       "--grid-spacing", "2", "--quality", "draft", "-o", "year.html"},
      {"render", "run", scene, "--frames", "12", "--size", "160x120", "--split", "queue", "-o",
       "frames"},
      {"render", "run", scene, "--frames", "12", "--size", "160x120", "-o", "a.gif"}};
}

void await_file(const std::string& file) {
  for (int tries = 0; tries < 6000 && !std::filesystem::exists(file); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

Running::Running(const Words& arguments, int ranks, const std::string& program) {
  // A folder of its own for Open MPI's files: jobs that start together race to make a shared one.
  std::istringstream environment("env " MPI_ENVIRONMENT);
  Words words = Words(std::istream_iterator<std::string>(environment), {}) +
                Words{"TMPDIR=" + streams_.path(), "TESSARUN_MPIRUN=" MPIRUN,
                      "OMPI_MCA_orte_execute_quiet=1"};
  if (ranks != alone) words = words + Words{MPIRUN, "-n", std::to_string(ranks)};
  words = words + Words{program} + arguments;
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, streams_.file("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, 2, streams_.file("errors", "").c_str(), O_WRONLY, 0);
  const int error = posix_spawnp(&process_, pointers[0], &files, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::runtime_error("cannot start " + program);
}

void Running::signal_after(const std::string& file, int signal) const {
  await_file(file);
  kill(process_, signal);
}

void Running::signal_rank_after(const std::string& file, int rank, int signal) const {
  await_file(file);
  signal_rank_below(process_, rank, signal);
}

Finished Running::wait() const {
  int status = 0;
  waitpid(process_, &status, 0);
  std::string errors = read_file(streams_.path("errors"));
  std::erase(errors, '\0');  // Open MPI 5 ends its own messages with one.
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          read_file(streams_.path("out")), errors};
}

nlohmann::json record_of(const Words& arguments, int ranks, int exit_code) {
  const Finished finished = run(arguments + Words{"--json"}, ranks);
  if (finished.exit_code == exit_code) return finished.record();
  throw std::runtime_error(testing::PrintToString(arguments) + " ended with " +
                           std::to_string(finished.exit_code) + ": " + finished.errors);
}

void expect_refusal(const Words& arguments, const std::string& cause, int ranks) {
  SCOPED_TRACE(testing::PrintToString(arguments));
  const Finished finished = run(arguments, ranks);
  EXPECT_EQ(finished.exit_code, 2);
  EXPECT_EQ(finished.out, "");
  EXPECT_THAT(finished.errors, testing::HasSubstr(cause));
  EXPECT_EQ(finished.errors.find(cause), finished.errors.rfind(cause)) << finished.errors;
}

bool install_to(const std::string& prefix) {
  const std::string build = std::filesystem::path(TESSARUN_PROGRAM).parent_path();
  return Running({"--install", build, "--prefix", prefix}, alone, CMAKE_PROGRAM).wait().exit_code ==
         0;
}

Finished run_in_shell(const std::string& line, const std::string& folder) {
  return Running({"-c", R"(cd "$1" && mpirun() { command "$TESSARUN_MPIRUN" "$@"; } && )" + line,
                  "bash", folder},
                 alone, "bash")
      .wait();
}

}  // namespace tessarun::test

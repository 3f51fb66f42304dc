#include "e2e/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iterator>
#include <sstream>
#include <thread>

#include "common/base/files.hpp"

namespace tessarun::test {

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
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
                Words{"TMPDIR=" + streams_.path()};
  if (ranks != alone) words = words + Words{MPIRUN, "-q", "-n", std::to_string(ranks)};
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
  const std::string mark = '\0' + ("OMPI_COMM_WORLD_RANK=" + std::to_string(rank)) + '\0';
  for (const auto& thread :
       std::filesystem::directory_iterator("/proc/" + std::to_string(process_) + "/task")) {
    std::istringstream children(read_file(thread.path() / "children"));
    for (pid_t child = 0; children >> child;) {
      if (read_file("/proc/" + std::to_string(child) + "/environ").find(mark) != std::string::npos)
        kill(child, signal);
    }
  }
}

Finished Running::wait() const {
  int status = 0;
  waitpid(process_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          read_file(streams_.path("out")), read_file(streams_.path("errors"))};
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

}  // namespace tessarun::test

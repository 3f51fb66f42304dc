#include "common/system/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <csignal>
#include <system_error>
#include <thread>

#include "common/io/files.hpp"
#include "common/system/clock.hpp"
#include "common/system/machine.hpp"

namespace tessarun {
namespace {

namespace fs = std::filesystem;

// mpirun takes two seconds to end its ranks.
constexpr double grace_seconds = 10;

bool redirect(int stream, const fs::path& path, int flags) {
  const int file = open(path.c_str(), flags | O_CLOEXEC, 0666);
  return file >= 0 && dup2(file, stream) >= 0;
}

[[noreturn]] void become(Process process, const fs::path& output, const fs::path& errors) {
  // In a group of its own it gets no Ctrl-C, which is for the parent to handle. It must not outlive
  // a parent that is killed.
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  for (const auto& [name, value] : process.environment)
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  std::vector<char*> arguments;
  for (std::string& word : process.words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  constexpr int writing = O_WRONLY | O_CREAT | O_TRUNC;
  if (redirect(STDERR_FILENO, errors, writing) && redirect(STDOUT_FILENO, output, writing) &&
      redirect(STDIN_FILENO, process.input, O_RDONLY) && chdir(process.folder.c_str()) == 0) {
    execvp(arguments.front(), arguments.data());
  }
  std::perror(
      fmt::format("error: cannot start {} in {}", arguments.front(), process.folder.string())
          .c_str());
  _exit(127);
}

}  // namespace

Process::End Process::run(const fs::path& output, const fs::path& errors,
                          const std::function<bool()>& should_stop) const {
  const pid_t child = fork();
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start " + words.front());
  if (child == 0) become(*this, output, errors);
  double stopped_at = never;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (stopped_at == never && should_stop()) {
      kill(child, SIGTERM);
      stopped_at = steady_seconds();
    }
    if (steady_seconds() > stopped_at + grace_seconds) kill(-child, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (stopped_at != never) kill(-child, SIGKILL);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), stopped_at != never};
}

Process::Answer Process::ask(const std::function<bool()>& should_stop) const {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File output(std::tmpfile(), std::fclose);
  const File errors(std::tmpfile(), std::fclose);
  if (!output || !errors)
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  const auto path_of = [](const File& file) {
    return fmt::format("/proc/self/fd/{}", fileno(file.get()));
  };
  const End end = run(path_of(output), path_of(errors), should_stop);
  return {end.exit_code, boost::trim_copy(read_file(path_of(output))),
          boost::trim_copy(read_file(path_of(errors)))};
}

bool is_installed(const std::string& program) {
  std::vector<std::string> folders{""};
  if (program.find('/') == std::string::npos)
    boost::split(folders, environment_variable("PATH").value_or(""),
                 [](char letter) { return letter == ':'; });
  return std::ranges::any_of(folders, [&](const fs::path& folder) {
    return access((folder / program).c_str(), X_OK) == 0;
  });
}

}  // namespace tessarun

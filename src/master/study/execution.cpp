#include "master/study/execution.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string.hpp>

#include "common/io/files.hpp"
#include "common/system/clock.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/study/launchers.hpp"
#include "master/study/record.hpp"

namespace tessarun::master::study {
namespace {

using Kind = Folder::Kind;

/// The program's own message if there is one, or else the first words of the launcher's.
std::string cause_in(const std::string& log) {
  std::size_t start = log.find("error: ");
  const char* const ending = start != std::string::npos ? "\n" : "\n\n";
  start = start != std::string::npos ? start + std::string_view("error: ").size()
                                     : log.find_first_not_of("-\n ");
  if (start == std::string::npos ||
      boost::contains(log.substr(start, log.find('\n', start) - start), "info: "))
    return {};
  return ": " + boost::trim_copy(boost::replace_all_copy(
                    log.substr(start, std::min<std::size_t>(log.find(ending, start) - start, 400)),
                    "\n", " "));
}

/// Empty if the run succeeded.
std::string failure_of(const Process::End& end, const Study& study, const Run& run,
                       const Folder& folder) {
  if (end.was_stopped)
    return "it passed the --run-limit of " + duration_text(study.run_limit_seconds);
  if (end.exit_code == static_cast<int>(ExitCode::stopped))
    return "it stopped early, at its own --time-limit or by a signal";
  if (end.exit_code != 0)
    return fmt::format("exit code {}{}", end.exit_code,
                       cause_in(read_file(folder.file(run, Kind::log))));
  try {
    const auto ranks = std::ssize(read_record(folder.file(run, Kind::output)).ranks);
    return ranks == run.point.layout.ranks ? "" : "the launcher started " + counted(ranks, "rank");
  } catch (const InputError&) {
    return "its output is not one run record; is the launcher that of the program's MPI?";
  }
}

}  // namespace

bool execute(const Study& study, const Run& run, const Folder& folder, int warm_ups,
             const std::function<bool()>& should_stop, Log& log) {
  prepare_launch(study, run, folder);
  const Process launch = launch_of(study, run, folder);
  std::string failure;
  for (int attempt = 0; attempt <= warm_ups && failure.empty(); ++attempt) {
    remove_all(folder.file(run, Kind::outputs));  // Earlier ones would change what it has to do.
    const double limit =
        study.run_limit_seconds > 0 ? steady_seconds() + study.run_limit_seconds : never;
    const Process::End end = launch.run(folder.file(run, Kind::output), folder.file(run, Kind::log),
                                        [&] { return should_stop() || steady_seconds() > limit; });
    failure = failure_of(end, study, run, folder);
    if (should_stop() && (!failure.empty() || attempt < warm_ups)) return false;
  }
  remove(folder.file(run, Kind::hosts));
  if (failure.empty()) {
    write_file(folder.file(run, Kind::record), read_file(folder.file(run, Kind::output)));
    remove(folder.file(run, Kind::output));
    remove(folder.file(run, Kind::failure));
  } else {
    write_file(folder.file(run, Kind::failure), printable(failure) + "\n");
    log.warn(fmt::format("{} failed: {}; see {}", run.point.description(), failure,
                         folder.file(run, Kind::log).string()));
  }
  return true;
}

}  // namespace tessarun::master::study

#include "master/report/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "common/system/machine.hpp"
#include "common/text/text.hpp"

namespace tessarun::master {
namespace {

constexpr double live_interval_seconds = 0.2;
constexpr double first_plain_seconds = 5;
constexpr double longest_plain_interval_seconds = 600;

// mpirun hands its ranks a pipe, so there the question is where mpirun's own standard error goes.
bool errors_reach_terminal() {
  if (environment_variable("TERM").value_or("dumb") == "dumb") return false;
  if (isatty(STDERR_FILENO) != 0) return true;
  if (!environment_variable("OMPI_COMM_WORLD_RANK")) return false;
  std::error_code ignored;
  const std::string target =
      std::filesystem::read_symlink(fmt::format("/proc/{}/fd/2", getppid()), ignored);
  return target.starts_with("/dev/pts/") || target.starts_with("/dev/tty");
}

ProgressStyle style_for(const CommonOptions& options) {
  if (options.quiet) return ProgressStyle::off;
  if (options.progress != ProgressStyle::automatic) return options.progress;
  return errors_reach_terminal() ? ProgressStyle::live : ProgressStyle::plain;
}

double interval_seconds(ProgressStyle style, double elapsed) {
  if (style == ProgressStyle::off) return never;
  if (style == ProgressStyle::live) return live_interval_seconds;
  return std::clamp(elapsed / 2, first_plain_seconds, longest_plain_interval_seconds);
}

}  // namespace

Progress::Progress(const Job& job, std::function<Reading()> read)
    : job_(job),
      read_(std::move(read)),
      done_before_(read_().done),
      style_(style_for(job.options)),
      start_time_(job.now()),
      next_time_(start_time_ + interval_seconds(style_, 0)) {}

void Progress::show_if_due() {
  if (job_.now() < next_time_) return;
  const auto [unit, done, remaining, note] = read_();
  const double elapsed = job_.now() - start_time_;
  next_time_ = start_time_ + elapsed + interval_seconds(style_, elapsed);
  const double rate = (done - done_before_) / elapsed;
  if (rate <= 0) return;
  const std::string line =
      fmt::format("{:.1f}% done, {} {}/s, about {} left, {}", 100 * done / (done + remaining),
                  with_si_prefix(rate), unit, duration_text(remaining / rate), note);
  if (style_ == ProgressStyle::live) {
    job_.log.show_live_line(line);
  } else {
    job_.log.info(line);
  }
}

}  // namespace tessarun::master

// Whole runs of sparse Life patterns on one core, start-up and all: each engine against both of
// Golly's algorithms, if bgolly is installed.

#include <sys/resource.h>

#include "bench/contest.hpp"
#include "common/io/files.hpp"
#include "common/system/process.hpp"
#include "support/scratch.hpp"

namespace {

using namespace tessarun;

double seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/// Of CPU time, since the wait for a process is too coarse for runs this short.
double runs_an_hour(const Process& program) {
  const double start = seconds_of_children();
  if (program.ask([] { return false; }).exit_code != 0)
    throw std::runtime_error(program.words[0] + " failed");
  return 3600 / (seconds_of_children() - start);
}

void race(const std::string& name, const std::string& file, int generations) {
  const std::string last = std::to_string(generations);
  std::vector<bench::Entrant> entrants;
  if (is_installed("bgolly")) {
    for (const char* algorithm : {"QuickLife", "HashLife"}) {
      const Process golly{{"bgolly", "-a", algorithm, "-M", "4000", "-m", last, "-i", last, file}};
      entrants.push_back({algorithm, [golly] { return runs_an_hour(golly); }});
    }
  }
  for (const char* engine : {"tiles", "hash", "auto"}) {
    const Process ours{{TESSARUN_PROGRAM, "life", "run", file, "--generations", last, "--engine",
                        engine, "--threads", "1"}};
    entrants.push_back({engine, [ours] { return runs_an_hour(ours); }, {"QuickLife", "HashLife"}});
  }
  bench::hold_contest(fmt::format("Life, {} to generation {}: runs an hour", name, generations),
                      entrants, 5);
}

}  // namespace

int main() try {
  const test::Scratch scratch;
  const std::string soup = scratch.path("soup.rle");
  std::ignore = runs_an_hour({{TESSARUN_PROGRAM, "life", "run", "--size", "512x512", "--boundary",
                               "open", "--random", "0.5", "--generations", "1", "-o", soup}});
  const std::string gun = scratch.path("gun.rle");
  write_file(gun,
             "x = 36, y = "
             "9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$"
             "10bo5bo7bo$11bo3bo$12b2o!\n");
  race("a soup of 512x512 on the plane", soup, 20'000);
  race("the acorn", test::source_path("configs/acorn.rle"), 100'000);
  race("Gosper's gun", gun, 40'000);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}

// Nodes a second on one core, for the reference kernel and each instruction set of the tuned one.

#include <fmt/core.h>
#include <sys/resource.h>

#include "bench/contest.hpp"
#include "common/puzzle/cut.hpp"
#include "common/puzzle/kernel.hpp"
#include "common/puzzle/piece_file.hpp"
#include "common/puzzle/planner.hpp"

namespace {

using namespace tessarun;

double nodes_per_second(const puzzle::Puzzle& pieces, puzzle::Method method, Isa isa) {
  constexpr double seconds_per_kernel = 1.5;  // A large board takes tenths to find its dive depth.
  const puzzle::Plan plan = make_plan(pieces, method, 1);
  const puzzle::Kernel kernel({plan, 0}, isa);
  puzzle::Findings findings;
  const double start = steady_seconds();
  for (puzzle::Task& task : cut_at(plan, 1).tasks) {
    while (steady_seconds() < start + seconds_per_kernel &&
           !kernel.advance(task, findings, 1 << 20)) {
    }
  }
  return static_cast<double>(findings.nodes) / (steady_seconds() - start);
}

void compare_kernels(const std::string& file) {
  const puzzle::Puzzle pieces = puzzle::read_piece_file(file);
  std::vector<bench::Entrant> entrants{
      {"reference",
       [&] { return nodes_per_second(pieces, puzzle::Method::reference, Isa::portable); }}};
  for (const Isa isa : supported_isas()) {
    entrants.push_back({std::string(name_of(isa)),
                        [&, isa] { return nodes_per_second(pieces, puzzle::Method::tuned, isa); },
                        {"reference"}});
  }
  bench::hold_contest(
      fmt::format("Puzzle, {}x{}: nodes a second", pieces.size.width, pieces.size.height), entrants,
      5);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: puzzle_bench PIECE_FILE...");
  for (int index = 1; index < argc; ++index) compare_kernels(argv[index]);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("peak memory {} MiB\n", usage.ru_maxrss / 1024);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}

// Nodes a second on one core, for the reference kernel and each instruction set of the tuned one.

#include <fmt/core.h>
#include <sys/resource.h>

#include "common/base/clock.hpp"
#include "common/base/text.hpp"
#include "common/puzzle/cut.hpp"
#include "common/puzzle/kernel.hpp"
#include "common/puzzle/piece_file.hpp"
#include "common/puzzle/planner.hpp"

namespace {

using namespace tessarun;

double nodes_per_second(const puzzle::Puzzle& pieces, puzzle::Method method, Isa isa) {
  constexpr double seconds_per_kernel = 2;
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
  const double reference = nodes_per_second(pieces, puzzle::Method::reference, Isa::portable);
  fmt::print("{}\n  reference {:>8} nodes/s\n", file, with_si_prefix(reference));
  for (const Isa isa : supported_isas()) {
    const double rate = nodes_per_second(pieces, puzzle::Method::tuned, isa);
    fmt::print("  {:<9} {:>8} nodes/s {:6.1f}x\n", name_of(isa), with_si_prefix(rate),
               rate / reference);
  }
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

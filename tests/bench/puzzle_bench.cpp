// On one core, for each instruction set of the tuned kernel: nodes a second against the reference
// kernel, and the time to exhaust generated boards against a table-driven search.

#include <fmt/core.h>
#include <sys/resource.h>

#include "bench/contest.hpp"
#include "bench/table_search.hpp"
#include "common/puzzle/cut.hpp"
#include "common/puzzle/generator.hpp"
#include "common/puzzle/inventory.hpp"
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

/// With the planning.
std::string count_solutions(const puzzle::Puzzle& pieces, Isa isa) {
  const puzzle::Plan plan = make_plan(pieces, puzzle::Method::tuned, 1);
  const puzzle::Kernel kernel({plan, 0}, isa);
  puzzle::Findings findings;
  for (puzzle::Task& task : cut_at(plan, 1).tasks) {
    while (!kernel.advance(task, findings, 1 << 20)) {
    }
  }
  return solution_count(plan, findings.pictures);
}

void race_table_search(const puzzle::GeneratorOptions& recipe) {
  const puzzle::Puzzle pieces = generate(recipe).puzzle;
  std::uint64_t solutions = 0;
  std::vector<bench::Entrant> entrants{
      {"table", [&] {
         return 3600 / bench::seconds_for([&] { solutions = bench::TableSearch(pieces).count(); });
       }}};
  for (const Isa isa : supported_isas()) {
    const auto count = [&, isa] {
      if (count_solutions(pieces, isa) != std::to_string(solutions))
        throw std::logic_error("the two searches disagree");
    };
    entrants.push_back({std::string(name_of(isa)),
                        [count] { return 3600 / bench::seconds_for(count); },
                        {"table"}});
  }
  bench::hold_contest(fmt::format("Puzzle, {}x{} of {} colours: whole searches an hour",
                                  recipe.size.width, recipe.size.height, recipe.colours),
                      entrants, 3);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: puzzle_bench PIECE_FILE...");
  for (int index = 1; index < argc; ++index) compare_kernels(argv[index]);
  race_table_search({.size = {7, 6}, .colours = 6});
  race_table_search({.size = {12, 12}, .colours = 16});
  race_table_search({.size = {16, 16}, .colours = 24});
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("peak memory {} MiB\n", usage.ru_maxrss / 1024);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}

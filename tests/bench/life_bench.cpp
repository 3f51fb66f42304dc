// Cell updates a second on one core, for each kernel, on half-full tori. The cases take turns, and
// the best of each counts, so that a noisy machine treats them alike.

#include <fmt/core.h>

#include "common/base/text.hpp"
#include "master/life/board.hpp"

namespace {

using namespace tessarun;

struct Case {
  std::string name;
  life::Setup setup;
  double best_rate = 0;
};

double updates_per_second(const mpi::World& world, const life::Setup& setup) {
  const life::Box box = setup.grid.cells();
  const bool is_classic = setup.method == life::Method::reference || setup.wanted_depth == 1;
  const std::uint64_t generations = is_classic ? 2 : 384;
  farm::Crew crew;
  crew.add_rank(1);
  const worker::Context context{world, crew, setup.isa};
  master::LifeBoard board(context, setup, box);
  board.sow({box});
  const double start = world.now();
  board.advance(generations);
  return box.area() * static_cast<double>(generations) / (world.now() - start);
}

void compare_kernels(const mpi::World& world, life::Coord width, life::Coord height) {
  constexpr int repeats = 7;
  const life::Grid torus = life::Grid::with(life::Edge::wrap, width, height);
  const Isa best = supported_isas().back();
  std::vector<Case> cases{{"reference", {{}, torus, life::Method::reference}}};
  for (const Isa isa : supported_isas()) {
    for (const char* rule : {"B3/S23", "B36/S23"}) {
      cases.push_back({fmt::format("{} {}", name_of(isa), rule),
                       {.rule = life::parse_rule(rule), .grid = torus, .isa = isa}});
    }
  }
  cases.push_back(
      {"dead edges",
       {.rule = {}, .grid = life::Grid::with(life::Edge::dead, width, height), .isa = best}});
  cases.push_back({"halo depth 1", {.rule = {}, .grid = torus, .wanted_depth = 1, .isa = best}});
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (Case& one : cases)
      one.best_rate = std::max(one.best_rate, updates_per_second(world, one.setup));
  }
  fmt::print("{}x{}\n", width, height);
  for (const Case& one : cases) {
    fmt::print("  {:<17} {:>7} updates/s {:6.0f}x\n", one.name, with_si_prefix(one.best_rate),
               one.best_rate / cases.front().best_rate);
  }
}

}  // namespace

int main() try {
  const mpi::World world;
  compare_kernels(world, 2000, 2000);
  compare_kernels(world, 10001, 7003);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}

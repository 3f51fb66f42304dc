// Cell updates a second on one core, on half-full tori: against the reference kernel, the rate of
// the core's logic units, and Golly's bgolly if it is installed.

#include "bench/contest.hpp"
#include "common/life/notation.hpp"
#include "common/system/process.hpp"
#include "master/life/board.hpp"
#include "support/scratch.hpp"

namespace {

using namespace tessarun;
using bench::Entrant;
using bench::seconds_for;

template <class Use>
double with_soup(const life::Setup& setup, Use use) {
  const mpi::World world;
  farm::WorkerMap worker_map;
  worker_map.add_rank(1);
  const worker::Context context{world, worker_map, setup.isa};
  master::LifeBoard board(context, setup, {life::EngineKind::dense, setup.grid.cells()});
  board.fill({setup.grid.cells()});
  return use(board);
}

double updates_per_second(const life::Setup& setup) {
  const bool is_classic = setup.method == life::Method::reference || setup.wanted_depth == 1;
  const std::uint64_t generations = is_classic ? 2 : 384;
  return with_soup(setup, [&](master::LifeBoard& board) {
    return setup.grid.cells().area() * static_cast<double>(generations) /
           seconds_for([&] { board.advance({generations}); });
  });
}

/// Without the time that it takes to read the file.
double golly_updates_per_second(const life::Grid& torus) {
  constexpr int generations = 40;
  const test::Scratch scratch;
  const auto seconds_to = [&](int last) {
    const Process golly{
        {"bgolly", "-q", "-q", "-m", std::to_string(last), scratch.path("soup.rle")}};
    return seconds_for([&] {
      if (golly.ask([] { return false; }).exit_code != 0) throw std::runtime_error("bgolly failed");
    });
  };
  return with_soup({.rule = {}, .grid = torus}, [&](master::LifeBoard& board) {
    board.write_rle(scratch.path("soup.rle"), board.summary());
    return torus.cells().area() * generations / (seconds_to(generations + 1) - seconds_to(1));
  });
}

/// If the core did nothing but the usual circuits' 8 operations on 512 cells, or 19 on 256.
double logic_limit([[maybe_unused]] Isa isa) {
  constexpr int rounds = 10'000'000;
  const double seconds = seconds_for([&] {
#ifdef __x86_64__
    for (int round = 0; round < rounds && isa == Isa::avx512; ++round)
      asm volatile(
          ".irp n,0,1,2,3,4,5,6,7,8,9,10,11\nvpternlogq $0x96, %%zmm12, %%zmm13, %%zmm\\n\n.endr" ::
              : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
                "xmm10", "xmm11");
    for (int round = 0; round < rounds && isa == Isa::avx2; ++round)
      asm volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11\nvpxor %%ymm12, %%ymm\\n, %%ymm\\n\n.endr" ::
                       : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                         "xmm9", "xmm10", "xmm11");
    asm volatile("vzeroupper");
#endif
  });
  return 12.0 * rounds * (isa == Isa::avx512 ? 512.0 / 8 : 256.0 / 19) / seconds;
}

/// The same with AVX-512, if all three inputs of each operation have just been computed, as in any
/// real circuit. Twelve registers keep latency out of it.
double limit_on_fresh_inputs() {
  constexpr int rounds = 10'000'000;
  const double seconds = seconds_for([&] {
#ifdef __x86_64__
    for (int round = 0; round < rounds; ++round)
      asm volatile(R"(
          .macro ring a, b, c, rest:vararg
          .ifnb \c
          vpternlogq $0x96, %%zmm\b, %%zmm\c, %%zmm\a
          ring \rest
          .endif
          .endm
          ring 0,5,6, 1,6,7, 2,7,8, 3,8,9, 4,9,10, 5,10,11, 6,11,0, 7,0,1, 8,1,2, 9,2,3, 10,3,4, 11,4,5
          .purgem ring)" ::
                       : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                         "xmm9", "xmm10", "xmm11");
    asm volatile("vzeroupper");
#endif
  });
  return 12.0 * rounds * 512.0 / 8 / seconds;
}

void compare_kernels(life::Coord width, life::Coord height, bool with_golly) {
  const life::Grid torus = life::Grid::with(life::Edge::wrap, width, height);
  std::vector<Entrant> entrants;
  const auto enter = [&](const std::string& name, const life::Setup& setup,
                         const std::vector<std::string>& baselines) {
    entrants.push_back({name, [setup] { return updates_per_second(setup); }, baselines});
  };
  enter("reference", {.rule = {}, .grid = torus, .method = life::Method::reference}, {});
  if (with_golly) entrants.push_back({"bgolly", [&] { return golly_updates_per_second(torus); }});
  for (const Isa isa : supported_isas()) {
    const std::string name(name_of(isa));
    const std::string limit = name + " limit";
    if (isa != Isa::portable) entrants.push_back({limit, [isa] { return logic_limit(isa); }});
    if (isa == Isa::avx512) entrants.push_back({"fresh inputs", limit_on_fresh_inputs, {limit}});
    enter(name, {.rule = {}, .grid = torus, .isa = isa}, {limit, "reference", "bgolly"});
    for (const char* rule : {"B36/S23", "B34/S34", "B3/S2-i34q"})
      enter(name + " " + rule, {.rule = life::parse_rule(rule), .grid = torus, .isa = isa}, {name});
  }
  const Isa best = supported_isas().back();
  const std::string usual(name_of(best));
  enter("dead edges",
        {.rule = {}, .grid = life::Grid::with(life::Edge::dead, width, height), .isa = best},
        {usual});
  enter("halo depth 1", {.rule = {}, .grid = torus, .wanted_depth = 1, .isa = best}, {usual});
  bench::hold_contest(fmt::format("Life, {}x{}: updates a second", width, height), entrants);
}

}  // namespace

int main() try {
  compare_kernels(2000, 2000, is_installed("bgolly"));
  compare_kernels(10001, 7003, false);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}

#include "support/life_boards.hpp"

#include <set>

#include "common/life/files/pattern_file.hpp"
#include "master/launch/worker_map.hpp"
#include "mpi/world.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {

using life::Box;
using life::Coord;
using life::Range;
using master::LifeBoard;

life::Setup setup_of(const life::Rule& rule, const life::Grid& grid) {
  return {.rule = rule, .grid = grid, .ranks = world().size(), .isa = supported_isas().back()};
}

void with_board(const life::Setup& setup, const worker::EnginePlan& plan,
                const std::function<void(LifeBoard&)>& use) {
  const worker::Context context{world(),
                                master::make_worker_map(std::vector<Machine>(world().size()),
                                                        setup.threads, master::MasterRole::peer),
                                setup.isa};
  if (world().rank() != 0) return worker::serve_life(context);
  LifeBoard board(context, setup, plan);
  use(board);
}

void put(const Cells& cells, LifeBoard& board) {
  board.add_runs([&](const life::RunSink& sink) {
    for (const auto& [y, x] : cells) sink({x, x + 1}, y);
  });
}

Cells cells_of(LifeBoard& board, Coord band_cells) {
  const Scratch scratch;
  const Box box = board.setup().grid.whole_or(board.summary().live);
  if (box.empty()) return {};
  OutputFile file(scratch.path("cells.rle"));
  file.write("x = 0, y = 0\n");
  board.write({.box = box, .band_cells = band_cells}, file);
  file.commit();
  Cells cells;
  std::ignore = life::read_pattern(scratch.path("cells.rle"), [&](Range run, Coord y) {
    for (Coord x = run.begin; x < run.end; ++x)
      cells.emplace_back(box.y.begin + y, box.x.begin + x);
  });
  return cells;
}

Cells random_cells(const Box& box, KeyedRandom& random) {
  const auto blot = [&](Range axis) {
    const Coord middle =
        std::array{axis.begin, axis.end,
                   axis.begin + random.below(static_cast<int>(axis.size()))}[random.below(3)];
    return Range{middle, middle}.grown(2 + random.below(6)).within(axis);
  };
  std::set<std::pair<Coord, Coord>> cells;
  const bool is_dense = random.below(2) == 0;
  for (int count = is_dense ? 1 : 1 + random.below(3); count > 0; --count) {
    const Box area = is_dense ? box : Box{blot(box.x), blot(box.y)};
    for (Coord y = area.y.begin; y < area.y.end; ++y) {
      for (Coord x = area.x.begin; x < area.x.end; ++x) {
        if (random.below(5) < 2) cells.emplace(y, x);
      }
    }
  }
  return {cells.begin(), cells.end()};
}

life::Rule random_rule(KeyedRandom& random) {
  using enum life::Neighbourhood;
  if (random.below(3) == 0) return {};
  if (random.below(3) == 0) {
    const int live_eighths = 1 + random.below(6);
    return life::Rule::tabulated(
        [&](unsigned /*block*/) { return random.below(8) < live_eighths; });
  }
  return life::Rule({static_cast<std::uint16_t>(random.below(512)),
                     static_cast<std::uint16_t>(random.below(512))},
                    std::array{moore, moore, hexagonal, von_neumann}[random.below(4)]);
}

}  // namespace tessarun::test

#include "worker/life/requests.hpp"

#include "common/store/archive.hpp"

namespace tessarun::worker {
namespace {

using life::Coord;
using life::Range;

life::CellSummary summarise(const Shard& shard, bool population_only) {
  std::vector<life::CellSummary> by_thread(shard.threads().count());
  shard.for_each_band([&](Range rows, int thread) {
    life::CellSummary summary;
    std::vector<std::uint8_t> scratch;
    for (Coord y = rows.begin; y < rows.end; ++y) {
      const life::RowPiece row = shard.strip().row(y, scratch);
      if (population_only) {
        summary.population += row.population();
      } else {
        summary.add(row);
      }
    }
    by_thread[thread].merge(summary);
  });
  life::CellSummary total;
  for (const life::CellSummary& part : by_thread) total.merge(part);
  return total;
}

Samples sample(const Shard& shard, const life::View& view) {
  const Range rows = shard.box().y.within(view.rows());
  if (rows.empty()) return {};
  const Range lines{(rows.begin - view.top) / view.shrink,
                    life::divide_up(rows.end - view.top, view.shrink)};
  Samples samples{lines.begin, std::vector<double>(lines.size() * view.width_px)};
  shard.threads().run(static_cast<int>(lines.size()), [&](int line, int /*thread*/) {
    const Range its_rows =
        Range{0, view.shrink}.shifted(view.top + (lines.begin + line) * view.shrink).within(rows);
    std::vector<std::uint8_t> scratch;
    for (Coord y = its_rows.begin; y < its_rows.end; ++y) {
      view.count(shard.strip().row(y, scratch),
                 std::span(samples.counts).subspan(line * view.width_px));
    }
  });
  return samples;
}

}  // namespace

std::vector<Bytes> answer(const mpi::World& world, Shard& shard, Request request, Bytes argument) {
  switch (request) {
    case Request::fill:
      make_cells(world, shard, from_bytes<life::Soup>(std::move(argument)));
      return world.gather({});  // So that the clock starts when every rank is ready.
    case Request::read:
      read_cells(world, shard, from_bytes<CellInput>(std::move(argument)));
      return world.gather({});
    case Request::add:
      shard.add(argument);
      return {};
    case Request::counts:
      return world.gather(to_bytes(shard.populations()));
    case Request::summary:
    case Request::population:
      return world.gather(to_bytes(summarise(shard, request == Request::population)));
    case Request::sample:
      return world.gather(to_bytes(sample(shard, from_bytes<life::View>(std::move(argument)))));
    case Request::figures:
      return world.gather(to_bytes(shard.figures()));
    default:
      throw std::logic_error("a request of unknown kind");
  }
}

void serve_life(const Context& context) {
  Bytes message;
  context.world.broadcast(message);
  const auto start = from_bytes<BoardPlan>(message);
  Shard shard(context, start.setup, start.frame);
  while (true) {
    context.world.broadcast(message);
    const auto request = static_cast<Request>(message.front());
    if (request == Request::close) return;
    if (request == Request::advance) {
      shard.advance(from_bytes<Shard::Goal>(message.substr(1)), {});
    } else if (request == Request::write) {
      write_cells(context.world, shard, from_bytes<CellOutput>(message.substr(1)), nullptr);
    } else {
      answer(context.world, shard, request, message.substr(1));
    }
  }
}

}  // namespace tessarun::worker

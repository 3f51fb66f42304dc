// The ranks run in rounds of some hundredths of a second, whose length rank 0 sets from their
// reports. Within a round only neighbours talk: before each step, they trade the rows of those of
// their outermost tiles that have changed.

#include "worker/life/tile_engine.hpp"

#include <map>

#include "common/system/signals.hpp"
#include "worker/life/agreement.hpp"

namespace tessarun::worker {
namespace {

using life::Box;
using life::Coord;
using life::Range;
using life::tile_generations;
using life::tile_side;
using life::TileBand;

template <class Item>
std::span<std::uint8_t> bytes_in(std::span<Item> items) {
  return {reinterpret_cast<std::uint8_t*>(items.data()), items.size_bytes()};
}

}  // namespace

TileEngine::TileEngine(Site& site, const Box& live, std::uint64_t generation)
    : SparseEngine(site),
      planner_(site.context.crew.workers(), site.setup.least_band_tiles,
               site.setup.memory_limit_bytes),
      sweeps_(life::circuit::sweeps_of(site.setup.rules_from(generation),
                                       life::sparse_kernel(site.context.isa).tile_shape)),
      borders_(world()) {
  take_cuts(planner_.first_cuts(live));
}

Range TileEngine::bands_of(int rank, const Cuts& cuts) const {
  const auto& first = site().context.crew.first_worker;
  return Range{first[rank], first[rank + 1]}.within({0, std::ssize(cuts) - 1});
}

Box TileEngine::box_of(int rank, const Cuts& cuts) const {
  const Range bands = bands_of(rank, cuts);
  if (bands.empty()) return {};
  return {life::whole_plane.x, {tile_side * cuts[bands.begin], tile_side * cuts[bands.end]}};
}

void TileEngine::take_cuts(Cuts cuts) {
  cuts_ = std::move(cuts);
  const Range own = bands_of(world().rank(), cuts_);
  while (std::ssize(bands_) > own.size()) bands_.pop_back();
  for (Coord index = 0; index < own.size(); ++index) {
    const Range rows{cuts_[own.begin + index], cuts_[own.begin + index + 1]};
    if (index < std::ssize(bands_)) {
      bands_[index].move_to(rows);
    } else {
      bands_.emplace_back(setup().grid, site().context.isa, rows);
    }
  }
  heard_.assign(bands_.size(), {});
  work_.assign(bands_.size(), 0);
}

void TileEngine::regroup() {
  std::map<Coord, TilePlanner::RowLoad> by_row;
  for (const TileBand& band : bands_) {
    band.for_each_tile([&](Coord row, bool is_awake) {
      ++by_row[row].tiles;
      by_row[row].awake += is_awake ? 1 : 0;
    });
  }
  Cuts cuts = agree<Cuts, TilePlanner::Rows>(
      world(), TilePlanner::thinned(by_row),
      [&](const auto& ranks) { return planner_.cuts_for(ranks, cuts_); });
  if (cuts == cuts_) return;
  const Coord first = bands_of(world().rank(), cuts_).begin;
  const auto leaving = [&](const Box& box) {
    Bytes batch;
    for (Coord index = 0; index < std::ssize(bands_); ++index) {
      const Range old = bands_[index].rows().within(box.y);
      Range kept{old.end, old.end};
      if (first + index + 1 < std::ssize(cuts))
        kept = {tile_side * cuts[first + index], tile_side * cuts[first + index + 1]};
      for (const Range rows : {Range{old.begin, kept.begin}, Range{kept.end, old.end}})
        batch += copy({box.x, rows.within(old)});
    }
    return batch;
  };
  const std::vector<Bytes> batches =
      site().courier.carry([&](int rank) { return box_of(rank); },
                           [&](int rank) { return box_of(rank, cuts); }, leaving);
  take_cuts(std::move(cuts));
  for (const Bytes& batch : batches) place(batch);
}

void TileEngine::place(std::string_view batch) {
  const std::vector<life::RowPiece> pieces = life::pieces_of(batch);
  threads().run(static_cast<int>(bands_.size()), [&](int index, int /*thread*/) {
    for (const life::RowPiece& piece : pieces) {
      if (bands_[index].rows().contains(piece.y)) bands_[index].add(piece);
    }
  });
}

void TileEngine::add(std::string_view batch) {
  place(batch);
  // Less than that may be shared out better, or else stop the run in good order.
  if (figures().tiles * TileBand::bytes_per_tile > 1.2 * setup().memory_limit_bytes + 1e8)
    throw CellsDoNotFit();
}

void TileEngine::clip(const Box& box) {
  threads().run(static_cast<int>(bands_.size()),
                [&](int index, int /*thread*/) { bands_[index].clip(box); });
}

void TileEngine::wake_all() {
  for (TileBand& band : bands_) band.wake_all();
}

TilePlanner::Report TileEngine::report() {
  TilePlanner::Report own{.has_signal = stop_signal_received()};
  for (std::size_t index = 0; index < bands_.size(); ++index) {
    own.add_band(bands_[index], std::exchange(work_[index], 0));
  }
  return own;
}

Engine::Advance TileEngine::advance(const Goal& goal, const Watch& watch) {
  counts().clear();
  if (!std::exchange(is_counting_, goal.first_counted > 0) && is_counting_) wake_all();
  Advance done;
  planner_.begin();
  while (done.generations < goal.generations) {
    const auto orders = agree<TilePlanner::Orders, TilePlanner::Report>(
        world(), report(), [&](const auto& reports) {
          const bool is_asked = watch && done.generations > 0 && !watch(done.generations);
          return planner_.decide(reports, goal.after(done.generations), is_asked, world().now());
        });
    if (orders.pause != Pause::none) return {done.generations, orders.pause};
    if (orders.regroups) regroup();
    if (!orders.is_still) run(goal, done.generations, orders.generations);
    done.generations += orders.generations;
    site().has_advanced |= orders.generations > 0;
  }
  return done;
}

void TileEngine::run(const Goal& goal, std::uint64_t done, std::uint64_t generations) {
  const bool is_short = generations % tile_generations != 0;
  if (is_short) wake_all();
  for (TileBand& band : bands_) band.publish();
  const std::uint64_t end = done + generations;
  for (; !bands_.empty() && done < end; done += tile_generations) {
    const auto length = static_cast<int>(std::min<std::uint64_t>(tile_generations, end - done));
    step(length);
    for (int later = 0; is_counting_ && later < length; ++later) {
      if (!goal.counts(done + later + 1)) continue;
      counts().push_back(0);
      for (const TileBand& band : bands_) counts().back() += band.populations()[later];
    }
  }
  counts().resize(goal.counts_by(end));
  if (generations % 2 == 1) std::swap(sweeps_[0], sweeps_[1]);
  if (is_short) wake_all();
}

void TileEngine::step(int generations) {
  if (cuts_.size() > 2) trade_news();
  Figures& figures = site().figures;
  for (const TileBand& band : bands_) {
    const double updates = generations * tile_side * tile_side;
    figures.cell_updates += updates * static_cast<double>(band.size());
    figures.skipped_updates += updates * static_cast<double>(band.size() - band.awake());
  }
  compute(static_cast<int>(bands_.size()), [&](int index, int /*thread*/) {
    TileBand& band = bands_[index];
    for (const life::Direction side : {life::north, life::south})
      band.receive(side, heard_[index][side]);
    work_[index] += static_cast<double>(band.awake());
    band.step(sweeps_, generations, is_counting_);
    band.publish();
  });
  ++figures.blocks;
}

void TileEngine::trade_news() {
  for (auto& both : heard_) std::ranges::for_each(both, &News::clear);
  for (std::size_t upper = 0; upper + 1 < bands_.size(); ++upper) {
    heard_[upper + 1][life::north].swap(bands_[upper].news(life::south));
    heard_[upper][life::south].swap(bands_[upper + 1].news(life::north));
  }
  const Range own = bands_of(world().rank(), cuts_);
  const std::array<bool, 2> is_remote{own.begin > 0, own.end + 1 < std::ssize(cuts_)};
  const std::array<News*, 2> told{&bands_.front().news(life::north),
                                  &bands_.back().news(life::south)};
  const std::array<News*, 2> heard{&heard_.front()[life::north], &heard_.back()[life::south]};
  std::array<std::size_t, 2> told_sizes{told[0]->size(), told[1]->size()};
  std::array<std::size_t, 2> heard_sizes{};
  const auto rank_at = [&](int side) { return world().rank() + 2 * side - 1; };
  for (int side = 0; side < 2; ++side) {
    if (!is_remote[side]) continue;
    borders_.receive(rank_at(side), 0, bytes_in(std::span(&heard_sizes[side], 1)));
    borders_.send(rank_at(side), 0, bytes_in(std::span(&told_sizes[side], 1)));
  }
  wait_for(borders_);
  for (int side = 0; side < 2; ++side) {
    if (!is_remote[side]) continue;
    heard[side]->resize(heard_sizes[side]);
    if (heard_sizes[side] > 0)
      borders_.receive(rank_at(side), 1, bytes_in(std::span(*heard[side])));
    if (told_sizes[side] > 0) borders_.send(rank_at(side), 1, bytes_in(std::span(*told[side])));
  }
  wait_for(borders_);
  for (News* news : told) news->clear();
}

life::Stamps TileEngine::stamps_in(const Box& box) {
  return [this, box](const life::StampSink& visit) {
    for (TileBand& band : bands_) {
      if (!box.within({box.x, band.rows()}).empty()) band.for_each_stamp(box, visit);
    }
  };
}

life::CellSummary TileEngine::summary(life::Detail detail) {
  std::vector<life::CellSummary> parts(bands_.size());
  threads().run(static_cast<int>(bands_.size()), [&](int index, int /*thread*/) {
    const life::Stamps stamps = stamps_in({life::whole_plane.x, bands_[index].rows()});
    life::CellSummary part;
    stamps([&](const life::Stamp& stamp) {
      part.population += stamp.population();
      const Box reach = Box{{0, 32}, {0, tile_side}}.shifted(stamp.x, stamp.y);
      if (detail >= life::Detail::extent && !part.live.contains(reach))
        part.live.include(stamp.live());
    });
    if (detail == life::Detail::checksum)
      part.checksum = life::checksum_of(stamps, setup().grid.left());
    parts[index] = part;
  });
  life::CellSummary total;
  for (const life::CellSummary& part : parts) total.merge(part);
  return total;
}

Engine::Samples TileEngine::sample(const life::View& view) {
  const Box box = view.box().within(box_of(world().rank()));
  if (box.empty()) return {};
  const Range lines = view.lines_of(box.y);
  Samples samples{lines.begin, std::vector<double>(lines.size() * view.width_px)};
  for_each_piece(stamps_in(box), setup().grid.left(), box, [&](const life::RowPiece& piece) {
    const Coord line = (piece.y - view.top) / view.shrink - lines.begin;
    view.count(piece, std::span(samples.counts).subspan(line * view.width_px));
  });
  return samples;
}

Engine::Figures TileEngine::figures() const {
  Figures figures = site().figures;
  figures.depth = tile_generations;
  figures.block_rows = site().context.crew.rank_of(static_cast<int>(cuts_.size()) - 2) + 1;
  for (const TileBand& band : bands_) {
    figures.tiles += static_cast<double>(band.size());
    figures.awake_tiles += static_cast<double>(band.awake());
  }
  return figures;
}

}  // namespace tessarun::worker

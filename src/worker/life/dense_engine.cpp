// Advances one rank's block, with deep halos (Kjolstad and Snir, 2010). Neighbours exchange d rows
// once, and each then computes d generations alone; a row of the halo goes stale with each. A
// strip's interior needs no halo, so it is computed while the messages travel. A block exchanges
// its side columns after its rows, with those of the halo rows, which carries the corners. A
// non-blocking maximum over the ranks settles when to stop, and when the frame must grow.
//
// Invariant: all ranks run the same blocks on the same frame, so their messages pair up.

#include "worker/life/dense_engine.hpp"

#include <array>
#include <utility>

#include "common/system/clock.hpp"
#include "common/system/contract.hpp"
#include "common/system/signals.hpp"

namespace tessarun::worker {
namespace {

using life::Box;
using life::Coord;
using life::Range;

constexpr int up = -1;
constexpr int down = 1;

/// What all ranks must agree on, as numbers whose maximum is the verdict.
struct Tally {
  Tally(Engine::Pause pause, const Box& live) {
    values.fill(-INT64_MAX);
    if (!live.empty()) values = {0, -live.x.begin, live.x.end, -live.y.begin, live.y.end};
    values[0] = static_cast<std::int64_t>(pause);
  }

  [[nodiscard]] Engine::Pause pause() const { return static_cast<Engine::Pause>(values[0]); }
  [[nodiscard]] Box live() const { return {{-values[1], values[2]}, {-values[3], values[4]}}; }

  std::array<std::int64_t, 5> values{};
};

/// Those of the next `generations` that the goal counts.
life::Counted counted_in(const Engine::Goal& goal, std::uint64_t done, int generations) {
  life::Counted counted;
  for (int index = 0; goal.first_counted > 0 && index < generations; ++index)
    counted[index] = goal.counts(done + index + 1);
  return counted;
}

std::span<std::uint8_t> bytes_of(std::span<std::uint64_t> words) {
  return {reinterpret_cast<std::uint8_t*>(words.data()), words.size_bytes()};
}

}  // namespace

DenseEngine::DenseEngine(Site& site, const Box& live, std::uint64_t generation)
    : Engine(site),
      setup_(site.setup.untwisted()),
      figures_(site.figures),
      generation_(generation),
      halos_(world()),
      tally_(world()) {
  take_partition(setup_.partition_of(setup_.frame_around(live)));
}

DenseEngine::~DenseEngine() {
  if (strip_) figures_.skipped_updates += strip_->skipped_updates();
}

void DenseEngine::take_partition(const life::Partition& partition) {
  if (strip_) figures_.skipped_updates += strip_->skipped_updates();
  strip_.reset();
  slow_block_.reset();
  partition_ = partition;
  box_ = partition.box_of(world().rank());
  depth_ = setup_.depth_on(partition);
  slices_ = setup_.slices_per_block(partition, depth_);
  if (box_.empty()) return;
  const life::StripSpec spec{.rules = setup_.rules_from(generation_),
                             .grid = setup_.grid,
                             .box = box_,
                             .depth = depth_,
                             .threads = threads().count(),
                             .has_side_halos = partition.columns > 1};
  strip_ = setup_.method == life::Method::tuned ? make_tuned_strip(spec, site().context.isa)
                                                : make_reference_strip(spec);
}

Engine::Figures DenseEngine::figures() const {
  Figures figures = figures_;
  if (strip_) figures.skipped_updates += strip_->skipped_updates();
  figures.depth = depth_;
  figures.block_columns = partition_.columns;
  figures.block_rows = partition_.rows;
  return figures;
}

// The tally is of the state before some blocks, and is read after them. A rank may thus run ahead
// of the others, instead of meeting them at a barrier.
Engine::Advance DenseEngine::advance(const Goal& goal, const Watch& watch) {
  Advance done;
  counts().clear();
  while (done.generations < goal.generations && done.pause == Pause::none) {
    if (!make_room()) return {done.generations, Pause::memory_limit};
    const bool carry_on = !watch || watch(done.generations);
    const Pause wish = carry_on ? Pause::none : Pause::asked;
    Tally tally(stop_signal_received() ? Pause::signal : wish, strip_ ? strip_->live_box() : Box{});
    tally_.maximise(tally.values);
    std::uint64_t steps =
        slices_ > 1 ? run_slice(goal, done.generations) : run_blocks(goal, done.generations);
    wait_for(tally_);
    // However short its time limit, a run gets somewhere.
    site().has_advanced |= steps > 0;
    if (site().has_advanced || tally.pause() == Pause::signal) done.pause = tally.pause();
    if (steps == 0) continue;

    const Box live = tally.live();
    if (live.empty() && !(setup_.is_b0_literal && setup_.rule.fills_void())) {
      figures_.skipped_updates +=
          box_.area() * static_cast<double>(goal.generations - done.generations - steps);
      steps = goal.generations - done.generations;
    } else if (!setup_.has_room(partition_.frame, live)) {
      next_frame_ = setup_.frame_around(live);
    }
    figures_.cell_updates += box_.area() * static_cast<double>(steps);
    done.generations += steps;
    generation_ += steps;
    counts().resize(goal.counts_by(done.generations));
  }
  return done;
}

bool DenseEngine::make_room() {
  if (!next_frame_) return true;
  const life::Partition next = setup_.partition_of(*next_frame_);
  if (setup_.bytes_per_rank(next) > setup_.memory_limit_bytes) return false;
  next_frame_.reset();
  const std::vector<Bytes> batches = gather([&](int rank) { return next.box_of(rank); });
  take_partition(next);
  for (const Bytes& batch : batches) add(batch);
  return true;
}

std::uint64_t DenseEngine::run_blocks(const Goal& goal, std::uint64_t done) {
  const std::uint64_t depth = depth_;
  const std::uint64_t steps =
      std::min(depth * setup_.blocks_per_tally(partition_, depth_), goal.generations - done);
  for (std::uint64_t step = 0; strip_ && step < steps; step += depth) {
    const auto generations = static_cast<int>(std::min(depth, steps - step));
    const life::Counted counted = counted_in(goal, done + step, generations);
    run_block(generations, counted);
    finish_block(goal, done + step, counted);
  }
  return steps;
}

std::uint64_t DenseEngine::run_slice(const Goal& goal, std::uint64_t done) {
  const auto generations =
      static_cast<int>(std::min<std::uint64_t>(depth_, goal.generations - done));
  if (slow_block_ && (slow_block_->generations > generations ||
                      slow_block_->counted != counted_in(goal, done, slow_block_->generations))) {
    if (strip_) strip_->abandon();
    slow_block_.reset();
  }
  SlowBlock& block =
      slow_block_
          ? *slow_block_
          : slow_block_.emplace(SlowBlock{generations, counted_in(goal, done, generations)});
  const int slice = block.slices_done++;
  if (strip_) {
    if (slice == 0) exchange_halos(generations);
    plan_and_compute([&] {
      if (slice == 0) block.jobs = strip_->plan(generations, {box_.y}, block.counted);
      return Range{0, block.jobs}.part(slice, slices_);
    });
  }
  if (block.slices_done < slices_) return 0;
  if (strip_) finish_block(goal, done, block.counted);
  const int steps = block.generations;
  slow_block_.reset();
  return steps;
}

void DenseEngine::run_block(int generations, life::Counted counted) {
  const auto compute_rows = [&](const std::vector<Range>& rows) {
    plan_and_compute([&] { return Range{0, strip_->plan(generations, rows, counted)}; });
  };
  const Range own = box_.y;
  if (partition_.columns > 1 || !partition_.has_remote_halos()) {
    exchange_halos(generations);
    return compute_rows({own});
  }
  start_row_exchange(generations);
  constexpr Coord slab = life::slab_rows;
  const auto has_neighbour = [&](int side) {
    return partition_.neighbour(world().rank(), 0, side, setup_.grid).has_value();
  };
  Range interior = own;
  if (has_neighbour(up)) interior.begin += life::divide_up(generations, slab) * slab;
  if (has_neighbour(down)) interior.end = own.begin + (own.size() - generations) / slab * slab;
  if (interior.empty()) interior = {own.end, own.end};
  if (!interior.empty()) compute_rows({interior});
  wait_for(halos_);
  compute_rows({{own.begin, interior.begin}, {interior.end, own.end}});
}

void DenseEngine::finish_block(const Goal& goal, std::uint64_t done, life::Counted counted) {
  const life::Populations populations = strip_->finish();
  ++figures_.blocks;
  if (counted.none()) return;
  counts().resize(goal.counts_by(done));
  for (int index = 0; index < life::max_depth; ++index) {
    if (counted[index]) counts().push_back(populations[index]);
  }
}

void DenseEngine::start_row_exchange(int generations) {
  TESSARUN_EXPECTS(generations <= depth_);
  const Range own = box_.y;
  const auto edge = [&](int side) {
    return strip_->stored_rows(
        Range{0, generations}.shifted(side == up ? own.begin : own.end - generations));
  };
  const auto halo = [&](int side) {
    return strip_->stored_rows(
        Range{0, generations}.shifted(side == up ? own.begin - generations : own.end));
  };
  for (const int side : {up, down}) {
    const auto rank = partition_.neighbour(world().rank(), 0, side, setup_.grid);
    if (rank == world().rank()) {
      std::ranges::copy(edge(-side), halo(side).begin());
    } else if (rank) {
      // Tagged by the way they travel, since with two ranks both neighbours are the same.
      halos_.receive(*rank, 1 - side, halo(side));
      halos_.send(*rank, 1 + side, edge(side));
    }
  }
}

void DenseEngine::exchange_halos(int generations) {
  start_row_exchange(generations);
  wait_for(halos_);
  if (partition_.columns == 1) return;
  const Range rows = box_.y.grown(generations);
  for (const auto& [side, step] : {std::pair{life::Side::left, -1}, {life::Side::right, 1}}) {
    const auto rank = partition_.neighbour(world().rank(), step, 0, setup_.grid);
    if (!rank) continue;
    std::vector<std::uint64_t>& edge = edges_[static_cast<int>(side)];
    edge.resize(rows.size());
    strip_->read_edge(side, rows, edge);
    halos_.receive(*rank, 4 - step, bytes_of(strip_->side_halo(side, rows)));
    halos_.send(*rank, 4 + step, bytes_of(edge));
  }
  wait_for(halos_);
}

void DenseEngine::plan_and_compute(const std::function<Range()>& plan) {
  const double start = world().now();
  const Range jobs = plan();
  figures_.compute_seconds += world().now() - start;
  compute(static_cast<int>(jobs.size()), [&](int job, int thread) {
    if (thread == 0) {
      halos_.push_on();
      tally_.push_on();
    }
    strip_->compute(static_cast<int>(jobs.begin) + job, thread);
  });
}

}  // namespace tessarun::worker

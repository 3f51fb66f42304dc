// Advances one rank's rows, with deep halos (Kjolstad and Snir, 2010). Neighbours exchange d rows
// once, and each then computes d generations alone; a row of the halo goes stale with each. The
// interior needs no halo, so it is computed while the messages travel. A non-blocking maximum over
// the ranks settles when to stop, and when the frame must grow.
//
// Invariant: all ranks run the same blocks on the same frame, so their messages pair up.

#include "worker/life/shard.hpp"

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
  Tally(Shard::Pause pause, const Box& live) {
    values.fill(-INT64_MAX);
    if (!live.empty()) values = {0, -live.x.begin, live.x.end, -live.y.begin, live.y.end};
    values[0] = static_cast<std::int64_t>(pause);
  }

  [[nodiscard]] Shard::Pause pause() const { return static_cast<Shard::Pause>(values[0]); }
  [[nodiscard]] Box live() const { return {{-values[1], values[2]}, {-values[3], values[4]}}; }

  std::array<std::int64_t, 5> values{};
};

}  // namespace

Shard::Shard(const Context& context, const life::Setup& setup, const Box& frame)
    : context_(context),
      setup_(setup),
      threads_(Threads::make(setup.threading, context.crew.workers_on(context.world.rank()))),
      halos_(context.world),
      tally_(context.world),
      mailbox_(context.world) {
  take_frame(frame);
}

void Shard::take_frame(const Box& frame) {
  figures_ = figures();
  strip_.reset();
  frame_ = frame;
  figures_.depth = setup_.depth_on(frame);
  if (rows().empty()) return;
  const life::StripSpec spec{.rule = setup_.rule,
                             .grid = setup_.grid,
                             .box = {frame.x, rows()},
                             .depth = figures_.depth,
                             .threads = threads_->count()};
  strip_ = setup_.method == life::Method::tuned ? make_tuned_strip(spec, context_.isa)
                                                : make_reference_strip(spec);
}

Shard::Figures Shard::figures() const {
  Figures figures = figures_;
  if (strip_) figures.skipped_updates += strip_->skipped_updates();
  return figures;
}

void Shard::add(std::string_view batch) {
  const Range own = rows();
  for (const life::RowPiece& piece : life::pieces_of(batch)) {
    if (own.contains(piece.y)) strip_->add(piece);
  }
}

Bytes Shard::copy(Range rows) const {
  const Range own = rows.within(this->rows());
  Bytes batch;
  std::vector<std::uint8_t> scratch;
  for (Coord y = own.begin; y < own.end; ++y) append_piece(batch, strip_->row(y, scratch));
  return batch;
}

// The tally is of the state before some blocks, and is read after them. A rank may thus run ahead
// of the others, instead of meeting them at a barrier. Slow blocks are worth the
// barrier, which halves the wait for a stop.
Shard::Advance Shard::advance(std::uint64_t generations, const Watch& watch) {
  Advance done;
  while (done.generations < generations && done.pause == Pause::none) {
    if (!make_room()) return {done.generations, Pause::memory_limit};
    const bool carry_on = !watch || watch(done.generations);
    const Pause wish = carry_on ? Pause::none : Pause::asked;
    Tally tally(stop_signal_received() ? Pause::signal : wish, strip_ ? strip_->live_box() : Box{});
    tally_.maximise(tally.values);

    if (done.generations > 0 && setup_.has_slow_blocks(frame_)) {
      wait_for(tally_);
      if (tally.pause() != Pause::none) return {done.generations, tally.pause()};
    }

    const std::uint64_t depth = figures_.depth;
    std::uint64_t steps = std::min(depth * setup_.blocks_per_tally(frame_, figures_.depth),
                                   generations - done.generations);
    for (std::uint64_t step = 0; strip_ && step < steps; step += depth)
      run_block(static_cast<int>(std::min(depth, steps - step)));
    wait_for(tally_);

    const double cells = Box{frame_.x, rows()}.area();
    const Box live = tally.live();
    if (live.empty() && !setup_.rule.fills_void()) {
      figures_.skipped_updates +=
          cells * static_cast<double>(generations - done.generations - steps);
      steps = generations - done.generations;
    } else if (!setup_.has_room(frame_, live)) {
      next_frame_ = setup_.frame_around(live);
    }
    figures_.cell_updates += cells * static_cast<double>(steps);
    done = {done.generations + steps, tally.pause()};
  }
  return done;
}

bool Shard::make_room() {
  if (!next_frame_) return true;
  if (setup_.bytes_per_rank(*next_frame_) > setup_.memory_limit_bytes) return false;
  move_to(*std::exchange(next_frame_, std::nullopt));
  return true;
}

void Shard::move_to(const Box& frame) {
  const int self = context_.world.rank();
  int senders = 0;
  for (int rank = 0; rank < setup_.ranks; ++rank) {
    if (rank == self) continue;
    const Range theirs = setup_.rows_of(rank, frame);
    if (!theirs.within(rows()).empty()) mailbox_.send(rank, copy(theirs));
    if (!setup_.rows_of(rank, frame_).within(setup_.rows_of(self, frame)).empty()) ++senders;
  }
  const Bytes kept = copy(setup_.rows_of(self, frame));
  take_frame(frame);
  add(kept);
  for (Doorbell silent; senders > 0; --senders) {
    mailbox_.wait(never, silent);
    add(mailbox_.receive().value().content);
  }
  mailbox_.flush();
}

std::optional<int> Shard::neighbour(int direction) const {
  const int owners = setup_.owners(frame_);
  const int rank = context_.world.rank() + direction;
  if (setup_.grid.y.edge != life::Edge::wrap && (rank < 0 || rank == owners)) return std::nullopt;
  return (rank + owners) % owners;
}

void Shard::start_halo_exchange(int generations) {
  TESSARUN_EXPECTS(generations <= figures_.depth);
  const Range own = rows();
  const auto edge = [&](int side) {
    return strip_->stored_rows(
        Range{0, generations}.shifted(side == up ? own.begin : own.end - generations));
  };
  const auto halo = [&](int side) {
    return strip_->stored_rows(
        Range{0, generations}.shifted(side == up ? own.begin - generations : own.end));
  };
  for (const int side : {up, down}) {
    const auto rank = neighbour(side);
    if (rank == context_.world.rank()) {
      std::ranges::copy(edge(-side), halo(side).begin());
    } else if (rank) {
      // Tagged by the way they travel, since with two ranks both neighbours are the same.
      halos_.receive(*rank, 1 - side, halo(side));
      halos_.send(*rank, 1 + side, edge(side));
    }
  }
}

void Shard::run_block(int generations) {
  start_halo_exchange(generations);
  const Range own = rows();
  Range interior = own;
  if (setup_.owners(frame_) > 1) {
    constexpr Coord slab = life::slab_rows;
    if (neighbour(up)) interior.begin += life::divide_up(generations, slab) * slab;
    if (neighbour(down)) interior.end = own.begin + (own.size() - generations) / slab * slab;
    if (interior.empty()) interior = {own.end, own.end};
  }
  if (!interior.empty()) compute(generations, {interior});
  if (interior != own) {
    wait_for(halos_);
    compute(generations, {{own.begin, interior.begin}, {interior.end, own.end}});
  }
  strip_->finish();
  ++figures_.blocks;
}

void Shard::compute(int generations, const std::vector<Range>& rows) {
  Profile& profile = context_.world.profile();
  const double start = context_.world.now();
  const double message_seconds = profile.messages.seconds();
  threads_->run(strip_->plan(generations, rows), [&](int job, int thread) {
    if (thread == 0) {
      halos_.push_on();
      tally_.push_on();
    }
    Profile::Thread* const traced = profile.thread(thread);
    const double job_start = traced != nullptr ? context_.world.now() : 0;
    strip_->compute(job, thread);
    if (traced != nullptr) traced->tasks.add(job_start, context_.world.now(), figures_.blocks);
  });
  figures_.compute_seconds +=
      context_.world.now() - start - (profile.messages.seconds() - message_seconds);
}

void Shard::wait_for(mpi::Exchange& exchange) {
  if (exchange.push_on()) return;
  const double start = context_.world.now();
  exchange.wait();
  figures_.wait_seconds += context_.world.now() - start;
}

}  // namespace tessarun::worker

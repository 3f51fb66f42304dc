#include "master/life/course.hpp"

#include <utility>

#include "common/system/signals.hpp"

namespace tessarun::master {

using life::EngineKind;
using worker::Engine;

LifeCourse::LifeCourse(LifeBoard& board, const std::optional<LifePilot::Brief>& brief)
    : board_(board) {
  const life::Setup& setup = board.setup();
  if (setup.grid.edge() == life::Edge::wrap) seams_.emplace(setup.grid, setup.rule);
  if (brief) pilot_.emplace(board, *brief);
}

Engine::Advance LifeCourse::advance(const Engine::Goal& goal, const Engine::Watch& watch) {
  populations_.clear();
  Engine::Advance done;
  bool is_asked = false;
  const Engine::Watch leg_watch = [&](std::uint64_t so_far) {
    is_asked = is_asked || (watch && !watch(done.generations + so_far));
    return !is_asked && !(pilot_ && pilot_->is_turn_over());
  };
  while (done.generations < goal.generations && done.pause == Engine::Pause::none) {
    Engine::Goal leg = goal.after(done.generations);
    if (pilot_) leg.generations = std::min(leg.generations, pilot_->begin_leg());
    const Engine::Advance taken = take_leg(leg, leg_watch);
    done.generations += taken.generations;
    generations_[static_cast<int>(board_.engine())] += taken.generations;
    if (pilot_) pilot_->end_leg();
    if (taken.pause == Engine::Pause::signal || stop_signal_received()) {
      done.pause = Engine::Pause::signal;
    } else if (taken.pause == Engine::Pause::memory_limit) {
      if (!pilot_ || !pilot_->find_room()) done.pause = taken.pause;
    } else if (done.generations < goal.generations && !leg_watch(0) && is_asked) {
      done.pause = Engine::Pause::asked;
    }
  }
  return done;
}

bool LifeCourse::engine_knows_edges() const {
  const life::Grid& grid = board_.setup().grid;
  if (board_.engine() == EngineKind::dense) return !grid.is_twisted();
  return board_.engine() == EngineKind::tiles ? !seams_ : grid.edge() == life::Edge::open;
}

Engine::Advance LifeCourse::take_leg(const Engine::Goal& leg, const Engine::Watch& watch) {
  if (engine_knows_edges() && !board_.is_hashed()) {
    const Engine::Advance taken = board_.advance(leg, watch);
    std::ranges::copy(board_.counted_populations(), std::back_inserter(populations_));
    return taken;
  }
  const std::uint64_t generations =
      leg.first_counted > 0 ? std::min(leg.generations, leg.first_counted) : leg.generations;
  const Engine::Advance taken =
      engine_knows_edges() ? board_.advance({generations}, watch) : near_edges(generations, watch);
  if (leg.counts_by(taken.generations) > 0) populations_.push_back(board_.population());
  return taken;
}

Engine::Advance LifeCourse::near_edges(std::uint64_t generations, const Engine::Watch& watch) {
  const life::Setup& setup = board_.setup();
  const life::Grid& grid = setup.grid;
  const auto depth =
      static_cast<life::Coord>(seams_ ? std::min<std::uint64_t>(seams_->depth(), generations) : 1);
  const std::vector<Bytes> rim = board_.cells_in(rim_of(grid, depth));
  if (std::ranges::all_of(rim, &Bytes::empty) && !setup.is_b0_literal) {
    const life::Box live = board_.summary().live;
    // Until then no cell can come alive on the outermost line.
    const auto free =
        static_cast<std::uint64_t>(live.empty() ? life::farthest_coord : clearance(grid, live) - 1);
    if (std::cmp_greater_equal(free, depth))
      return board_.advance({std::min(generations, free)}, watch);
  }
  if (seams_) board_.add_runs([&](const life::RunSink& sink) { seams_->lay(rim, depth, sink); });
  const Engine::Advance taken = board_.advance({static_cast<std::uint64_t>(depth)});
  board_.clip(seams_ ? grid.cells() : grid.changeable());
  if (grid.edge() == life::Edge::frozen) {
    for (const Bytes& batch : rim) board_.add(batch);
  }
  return taken;
}

}  // namespace tessarun::master

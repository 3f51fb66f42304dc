// Steps double in length, since HashLife gains the most on long ones. A run that is stopped keeps
// only the steps that are complete, so they stay as they are for a while once a step is slow and
// doubling has stopped paying. They shrink when one no longer fits the memory.

#include "worker/life/hash_engine.hpp"

#include <atomic>
#include <bit>

#include "common/system/signals.hpp"

namespace tessarun::worker {
namespace {

using Memos = life::NodeStore::Memos;

/// A step that takes less is left to one thread.
constexpr double seconds_alone = 0.02;
constexpr double slow_step_seconds = 2;

}  // namespace

void HashEngine::restart(std::uint64_t generation) {
  if (world().rank() == 0)
    sweeps_ = life::circuit::sweeps_of(setup().rules_from(0), kernel_.leaf_shape);
  tree_ = {};
  generation_ = generation;
  exponent_ = first_exponent;
  steps_of_that_length_ = -1;  // Two of the first length keep the steps in phase with their size.
}

void HashEngine::change(const std::function<life::Quadtree()>& make) {
  for (bool has_collected = false;; has_collected = true) {
    try {
      tree_ = make();
      return;
    } catch (const life::StoreIsFull&) {
      if (has_collected || !store_.collect({&tree_.root, 1}, Memos::none)) throw CellsDoNotFit();
    }
  }
}

void HashEngine::load(const life::Macrocell& file) {
  change([&] { return tree_of(file, store_); });
}

void HashEngine::add(std::string_view batch) {
  if (world().rank() == 0)
    change([&] { return with_cells(tree_, life::pieces_of(batch), store_); });
}

void HashEngine::clip(const life::Box& box) {
  change([&] { return clipped(tree_, box, store_); });
}

Engine::Advance HashEngine::advance(const Goal& goal, const Watch& watch) {
  Advance done;
  const auto carry_on = [&] {
    world().show_life();
    if (watch && !watch(done.generations) && site().has_advanced) done.pause = Pause::asked;
    if (stop_signal_received()) done.pause = Pause::signal;
    return done.pause == Pause::none;
  };
  while (done.generations < goal.generations && (done.generations == 0 || carry_on())) {
    const std::uint64_t left = goal.generations - done.generations;
    const int exponent = std::min(exponent_, static_cast<int>(std::bit_width(left)) - 1);
    const Advance taken = tree_.root == 0 ? Advance{left} : step(exponent, carry_on);
    done.generations += taken.generations;
    generation_ += taken.generations;
    site().has_advanced |= taken.generations > 0;
    if (taken.pause == Pause::memory_limit) done.pause = taken.pause;
    if (taken.pause != Pause::none) break;
  }
  return done;
}

Engine::Advance HashEngine::step(int exponent, const std::function<bool()>& carry_on) {
  constexpr int most_collections = 3;
  const double start = world().now();
  int threads_at_work = 1;
  int collections = 0;
  while (true) {
    bool wants_help = false;
    const Attempt outcome = attempt(exponent, threads_at_work, [&] {
      if (!carry_on()) return false;
      wants_help = threads_at_work < threads().count() && world().now() > start + seconds_alone;
      return !wants_help;
    });
    if (outcome == Attempt::done) break;
    if (wants_help) threads_at_work = threads().count();
    if (outcome == Attempt::interrupted && !wants_help) return {0, Pause::asked};
    if (outcome != Attempt::full || store_.grow()) continue;
    if (!collect() || (++collections > most_collections && exponent == 0))
      return {0, Pause::memory_limit};
    if (collections <= most_collections) continue;
    exponent_ = exponent - 1;
    steps_of_that_length_ = 0;
    return {};
  }
  ++site().figures.blocks;
  if (exponent == exponent_) note_step(world().now() - start, collections);
  return {std::uint64_t{1} << exponent};
}

HashEngine::Attempt HashEngine::attempt(int exponent, int threads,
                                        const std::function<bool()>& carry_on) {
  const int parity = sweeps_[0] == sweeps_[1] ? 0 : static_cast<int>(generation_ % 2);
  const life::StepSpec spec{
      exponent, parity, kernel_, {sweeps_[parity], sweeps_[1 - parity]}, threads == 1};
  const life::Quadtree before = tree_;
  std::vector<std::vector<life::NodeId>> under_way(threads);
  std::atomic_flag is_over;
  std::atomic_flag is_done;
  std::atomic_flag is_full;
  compute(threads, [&](int job, int thread) {
    try {
      const auto goes_on = [&] { return !is_over.test() && (thread != 0 || carry_on()); };
      const life::Quadtree after = stepped(before, store_, spec, goes_on, under_way[job]);
      if (!is_done.test_and_set()) tree_ = after;
    } catch (const life::StoreIsFull&) {
      is_full.test_and_set();
    } catch (const life::StepInterrupted&) {
      is_over.test_and_set();
    }
    is_over.test_and_set();
  });
  under_way_.clear();
  for (const auto& nodes : under_way)
    under_way_.insert(under_way_.end(), nodes.begin(), nodes.end());
  if (is_done.test()) return Attempt::done;
  return is_full.test() ? Attempt::full : Attempt::interrupted;
}

bool HashEngine::collect() {
  under_way_.push_back(tree_.root);
  if (store_.collect(under_way_, Memos::all) || store_.collect(under_way_, Memos::of_roots)) {
    tree_.root = under_way_.back();
    return true;
  }
  return store_.collect({&tree_.root, 1}, Memos::none);
}

void HashEngine::note_step(double seconds, int collections) {
  constexpr int steps_between_tries = 8;
  const bool should_pay =
      collections <= 1 && seconds < std::max(slow_step_seconds, 1.5 * seconds_of_shorter_step_);
  if (++steps_of_that_length_ < (should_pay ? 1 : steps_between_tries)) return;
  ++exponent_;
  steps_of_that_length_ = 0;
  seconds_of_shorter_step_ = seconds;
}

life::Stamps HashEngine::stamps_in(const life::Box& box) {
  return [this, box](const life::StampSink& visit) { for_each_stamp(tree_, store_, box, visit); };
}

life::CellSummary HashEngine::summary(life::Detail detail) {
  life::CellSummary summary{population_of(tree_, store_)};
  if (detail >= life::Detail::extent) summary.live = live_box_of(tree_, store_);
  if (detail == life::Detail::checksum)
    summary.checksum = life::checksum_of(stamps_in(life::whole_plane), setup().grid.left());
  return summary;
}

Engine::Samples HashEngine::sample(const life::View& view) {
  Samples samples{0, std::vector<double>(view.width_px * view.height_px)};
  count_pixels(tree_, store_, view, samples.counts);
  return samples;
}

}  // namespace tessarun::worker

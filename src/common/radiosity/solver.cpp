// Hierarchical radiosity (Hanrahan, Salzman and Aupperle, 1991), with the light gathered by rays.
//
// The first round finds where faces touch, and the mesh is cut there. The second casts one group of
// rays from each leaf, and keeps their ends as links. Each later pass gathers the current light
// afresh, carries what changed through all further bounces over those links, and refines the mesh
// while the passes are still cheap. Refinement does not wait for the bounces, so other ranks can
// follow those meanwhile. Sensors come last.
//
// State holds all that one round leaves the next, so a job can resume between any two.

#include "common/radiosity/solver.hpp"

#include <numeric>

#include "common/radiosity/sampling.hpp"

namespace tessarun::radiosity {
namespace {

struct Round {
  Solver::Phase phase;
  double effort = 0;
};

using enum Solver::Phase;

// A leaf's samples are lost when it is split, so most are taken once the mesh is final.
constexpr std::array<Round, 11> rounds{{{contacts},
                                        {links},
                                        {refining, 0.04},
                                        {refining, 0.1},
                                        {refining, 0.18},
                                        {refining, 0.28},
                                        {gathering, 1},
                                        {Solver::Phase::sensors},
                                        {Solver::Phase::sensors},
                                        {direct},
                                        {done}}};

// The first light is only a guess, which the next passes correct.
constexpr double tolerance_of_first_light = 0.04;

/// Each receiver has one at most. They are large, so they are moved in place. Each swap puts one
/// where it belongs, and what comes back waits for the next sweep: following it would leave the
/// runs in which they arrived, and wait on memory at every step.
void put_in_order(std::vector<Links>& links, ElementId elements) {
  std::vector<std::uint32_t> by_receiver(links.empty() ? 0 : elements);
  for (const Links& leaf : links) by_receiver[leaf.receiver] = 1;
  std::exclusive_scan(by_receiver.begin(), by_receiver.end(), by_receiver.begin(), 0U);
  std::vector<std::uint32_t> places(links.size());
  std::ranges::transform(links, places.begin(),
                         [&](const Links& leaf) { return by_receiver[leaf.receiver]; });
  for (bool has_moved = true; std::exchange(has_moved, false);) {
    for (std::uint32_t index = 0; index < links.size(); ++index) {
      const std::uint32_t place = places[index];
      if (place == index) continue;
      std::swap(links[index], links[place]);
      std::swap(places[index], places[place]);
      has_moved = true;
    }
  }
}

/// Those after the first `taken`, which then counts them all.
template <class Item>
std::span<const Item> rest_of(const std::vector<Item>& items, std::size_t& taken) {
  return std::span(items).subspan(std::exchange(taken, items.size()));
}

}  // namespace

Solver::Solver(const Model& model, Accuracy accuracy, std::vector<Sensor> sensors, int threads)
    : model_(model),
      accuracy_(accuracy),
      sensors_(std::move(sensors)),
      threads_(Threads::make(Threading::threads, threads)) {
  state_.readings.resize(sensors_.size() * (replicates_per_sensor(model) + 1));
}

SensorReading Solver::reading(std::size_t sensor) const {
  const std::size_t count = replicates_per_sensor(model_);
  const Rgb direct_light =
      count > 1 ? state_.readings[sensors_.size() * count + sensor].irradiance : Rgb{};
  return reading_of(std::span(state_.readings).subspan(sensor * count, count), direct_light,
                    accuracy_);
}

Solver::Phase Solver::phase() const {
  const Phase phase = rounds.at(state_.round).phase;
  if (phase == direct && model_.rules == scene::Rules::first) return done;
  return phase == Phase::sensors && sensors_.empty() ? done : phase;
}

Sight Solver::sight() const {
  if (phase() <= links || phase() == direct) return Sight::none;
  return phase() == refining ? Sight::rough : Sight::exact;
}

SourceChanges Solver::source_changes() {
  SourceChanges changes = feed_.changes_in(model_, state_.solution, sight(), *threads_);
  changes.wants_links = phase() == links;
  changes.next_elements = next_elements();
  if (sight() != Sight::none && may_have_hot_spots(model_.problem))
    changes.hot_spots = hot_spots_of(model_, state_.solution, stats());
  return changes;
}

Backlog Solver::work() const {
  switch (phase()) {
    case contacts:
      return Backlog::of_patches(model_.problem.patches);
    case links:
      return first_pass(model_, state_.solution);
    case Phase::sensors:
      return Backlog::of_receivers(sensor_receivers(model_, sensors_, state_.readings, accuracy_));
    case direct:
      return Backlog::of_receivers(direct_receivers(model_, sensors_));
    default:
      return later_pass(model_, state_.solution, stats(), state_.round,
                        rounds[state_.round].effort);
  }
}

void Solver::make_room_in(Findings& findings) const {
  if (is_at_sensors()) return;
  findings.estimates.reserve(state_.solution.tree.leaf_count());
  if (phase() == links) findings.links.reserve(state_.solution.tree.leaf_count());
}

Gatherers& Solver::gatherers() {
  const auto base_area = static_cast<float>(state_.solution.focus_area / accuracy_.base_leaves());
  return gatherers_ ? *gatherers_
                    : gatherers_.emplace(model_, state_.solution, base_area, *threads_);
}

void Solver::work_ahead() {
  if (std::exchange(has_worked_ahead_, true)) return;
  if (phase() == contacts) uncut_mesh_ = uncut_mesh(model_, accuracy_);
  if (phase() == refining) {
    // This cannot poll, so it comes while the workers' batches are at their largest.
    state_.solution.reserve(next_elements());
    refiner_.look_ahead(state_.solution, *threads_);
  }
  if (is_in_later_pass()) gatherers().look_ahead(stats(), sight());
}

std::size_t Solver::next_elements() const {
  if (phase() == contacts) return first_elements(model_, accuracy_);
  const std::size_t elements = state_.solution.tree.size();
  return phase() <= refining ? elements * 5 / 4 : elements;
}

void Solver::absorb_ahead(const Findings& so_far) {
  absorbs_ahead_ = true;
  if (!is_in_later_pass()) return;
  if (blended_.empty()) {
    const std::vector<Illumination>& before = state_.solution.illuminations;
    // Fresh memory is slow to touch, so that is left to the loop, which polls.
    if (blended_.capacity() < next_elements()) blended_.reserve(before.capacity());
    prepare_memory(blended_.data(), blended_.capacity() * sizeof(Illumination), 0);
    threads_->run_in_order(before.size(), [&](std::size_t id) { blended_.push_back(before[id]); });
    make_room(blended_, next_elements());
  }
  work_ahead();
  if (phase() == refining) refiner_.note(rest_of(so_far.near_shares, near_shares_taken_));
  const auto estimates = rest_of(so_far.estimates, estimates_taken_);
  // A copy, since a poll may move them.
  blend(std::vector(estimates.begin(), estimates.end()), blended_);
}

/// The next pass is too short for rank 0 to do all this in it.
void Solver::prepare_for_later_passes() {
  gatherers().find_clusters();
  state_.solution.reserve(next_elements());
  if (absorbs_ahead_) make_room(blended_, next_elements());
}

void Solver::blend(std::span<const Estimate> estimates, std::vector<Illumination>& illuminations) {
  gatherers().blend(estimates, illuminations);
  if (phase() == refining) refiner_.note(estimates, illuminations, *threads_);
}

void Solver::absorb(Findings findings, Helpers* helpers) {
  work_ahead();
  has_worked_ahead_ = false;
  put_in_order(findings.links, state_.solution.tree.size());
  if (phase() == links && refocus(model_, accuracy_, findings.links, state_.solution))
    return stats_.reset();
  const bool was_at_sensors = is_at_sensors();
  if (!was_at_sensors) stats_.reset();
  if (phase() == contacts) {
    state_.solution = first_mesh(model_, accuracy_, std::exchange(uncut_mesh_, {}).value(),
                                 std::move(findings.contacts));
  } else if (was_at_sensors) {
    for (const Estimate& estimate : findings.estimates)
      state_.readings[estimate.id].blend(estimate);
  } else {
    absorb_light(std::move(findings), helpers);
  }
  ++state_.round;
}

void Solver::absorb_light(Findings findings, Helpers* helpers) {
  Solution& solution = state_.solution;
  const bool is_first = phase() == links;
  if (is_first) solution.links = std::move(findings.links);
  const double tolerance = is_first ? tolerance_of_first_light
                                    : accuracy_.tolerance * (phase() == gathering ? 0.1 : 0.5);
  const Bounces bounces = gatherers().bounces(tolerance);
  if (helpers != nullptr) helpers->alert(bounces);
  if (!blended_.empty()) solution.illuminations.swap(blended_);
  blend(rest_of(findings.estimates, estimates_taken_), solution.illuminations);
  findings.estimates = std::vector<Estimate>();
  gatherers().set_impulses();
  const bool is_helped = helpers != nullptr && helpers->begin(bounces);
  if (is_first && is_helped) prepare_for_later_passes();
  if (phase() == refining) {
    refiner_.note(rest_of(findings.near_shares, near_shares_taken_));
    refiner_.refine(model_, accuracy_, solution, *threads_);
    blended_.clear();
  } else if (!is_first) {
    blended_ = std::vector<Illumination>();
  }
  estimates_taken_ = near_shares_taken_ = 0;
  std::vector<Rgb> gains(solution.links.size());
  const auto result = helpers != nullptr ? helpers->end(gains) : std::nullopt;
  state_.has_converged =
      gatherers().has_converged(result ? *result : bounces.follow(gains, *threads_));
  gatherers().add(gains);

  if (!is_first) return;
  // The links' coarse sources would bias the result, so this pass's light is only a guess.
  threads_->run_each(bounces.elements.size(), [&](std::size_t index) {
    const float brightness = sum(solution.reflected(model_, bounces.elements[index]));
    Illumination& illumination = solution.illuminations[bounces.elements[index]];
    illumination = {.irradiance = illumination.irradiance,
                    .variance = brightness * brightness,
                    .variance_groups = 1};
  });
}

}  // namespace tessarun::radiosity

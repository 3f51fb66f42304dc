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

/// Each receiver has one at most. They are large, so they are moved in place.
void put_in_order(std::vector<Links>& links, ElementId elements) {
  std::vector<std::uint32_t> places(links.empty() ? 0 : elements);
  for (const Links& leaf : links) places[leaf.receiver] = 1;
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
  for (std::uint32_t index = 0; index < links.size(); ++index) {
    while (places[links[index].receiver] > index)
      std::swap(links[index], links[places[links[index].receiver]]);
  }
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
  if (phase() == contacts && !uncut_mesh_) uncut_mesh_ = uncut_mesh(model_, accuracy_);
  if (phase() == refining || phase() == gathering) gatherers().look_ahead(stats(), sight());
  if (phase() == refining)
    state_.solution.reserve(std::size_t{5} * state_.solution.tree.size() / 4);
}

void Solver::absorb(Findings findings, Helpers* helpers) {
  work_ahead();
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
  gatherers().blend(std::exchange(findings.estimates, std::vector<Estimate>()));
  if (helpers != nullptr) helpers->begin(bounces);
  if (phase() == refining)
    refiner_.refine(model_, accuracy_, findings.near_shares, solution, *threads_);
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

// Hierarchical radiosity (Hanrahan, Salzman and Aupperle, 1991), with the light gathered by rays.
//
// The first round finds where faces touch, and the mesh is cut there. The second casts one group of
// rays from each leaf, and keeps their ends as links. Each later pass gathers the current light
// afresh, carries what changed through all further bounces over those links, and refines the mesh
// while the passes are still cheap. Sensors come last.
//
// State holds all that one round leaves the next, so a job can resume between any two.

#include "common/radiosity/solver.hpp"

#include "common/math/buckets.hpp"
#include "common/radiosity/refinement.hpp"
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

/// Each receiver has one at most.
void put_in_order(std::vector<Links>& links, ElementId elements) {
  const Buckets by_receiver(static_cast<std::uint32_t>(links.size()), elements,
                            [&](std::uint32_t index) { return links[index].receiver; });
  std::vector<Links> ordered;
  ordered.reserve(links.size());
  for (const std::uint32_t index : by_receiver.all()) ordered.push_back(links[index]);
  links = std::move(ordered);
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

SourceChanges Solver::source_changes() {
  SourceChanges changes = feed_.changes_in(model_, state_.solution);
  changes.wants_links = phase() == links;
  if (phase() == direct) {
    std::ranges::fill(changes.reflected, Rgb{});
  } else if (phase() > links) {
    changes.hot_spots = hot_spots_of(model_, state_.solution, stats());
  }
  return changes;
}

Batch Solver::work() const {
  switch (phase()) {
    case contacts:
      return {.end_patch = static_cast<std::uint32_t>(model_.triangles.size())};
    case links:
      return {first_receivers(model_, state_.solution)};
    case Phase::sensors:
      return {sensor_receivers(model_, sensors_, state_.readings, accuracy_)};
    case direct:
      return {direct_receivers(model_, sensors_)};
    default:
      return {later_receivers(model_, state_.solution, stats(), state_.round,
                              rounds[state_.round].effort)};
  }
}

void Solver::absorb(Findings findings) {
  put_in_order(findings.links, state_.solution.tree.size());
  if (phase() == links && refocus(model_, accuracy_, findings.links, state_.solution))
    return stats_.reset();
  const bool was_at_sensors = is_at_sensors();
  if (phase() == contacts) {
    state_.solution = first_mesh(model_, accuracy_, std::move(findings.contacts));
  } else if (was_at_sensors) {
    for (const Estimate& estimate : findings.estimates)
      state_.readings[estimate.id].blend(estimate);
  } else if (!findings.estimates.empty()) {
    absorb_light(std::move(findings));
  }
  if (!was_at_sensors) stats_.reset();
  ++state_.round;
}

void Solver::absorb_light(Findings findings) {
  Solution& solution = state_.solution;
  const bool is_first = phase() == links;
  if (is_first) solution.links = std::move(findings.links);
  if (!bounces_)
    bounces_.emplace(model_, solution,
                     static_cast<float>(solution.focus_area / accuracy_.base_leaves()), *threads_);
  const SolutionStats* const before = is_first ? nullptr : &stats();

  std::vector<Rgb> change(solution.tree.size());
  threads_->run_chunks(findings.estimates.size(), [&](std::size_t begin, std::size_t end) {
    for (const Estimate& estimate : std::span(findings.estimates).subspan(begin, end - begin)) {
      const Rgb seen = solution.reflected(model_, estimate.id);
      solution.illuminations[estimate.id].blend(estimate);
      change[estimate.id] = solution.reflected(model_, estimate.id) - seen;
    }
  });
  const double tolerance = is_first ? tolerance_of_first_light
                                    : accuracy_.tolerance * (phase() == gathering ? 0.1 : 0.5);
  state_.has_converged = bounces_->follow(solution, std::move(change), before, tolerance);

  if (is_first) {
    // The links' coarse sources would bias the result, so this pass's light is only a guess.
    for (const Links& leaf : solution.links) {
      const float brightness = sum(solution.reflected(model_, leaf.receiver));
      Illumination& illumination = solution.illuminations[leaf.receiver];
      illumination = {.irradiance = illumination.irradiance,
                      .variance = brightness * brightness,
                      .variance_groups = 1};
    }
  }
  if (phase() == refining) refine(model_, accuracy_, findings.near_shares, solution);
}

}  // namespace tessarun::radiosity

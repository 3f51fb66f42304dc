#include "common/radiosity/gatherers.hpp"

#include <unordered_map>

namespace tessarun::radiosity {
namespace {

constexpr int most_steps = 600;
// A large scene has many crevices, each with a slow mode of its own that no stride removes. They
// hold little light, and are left to the later passes once the steps have cost this many visits.
constexpr std::size_t most_visits = 12'000'000;
constexpr int fewest_steps_allowed = 24;
// If the last pass still adds this share to the light, the passes have not converged.
constexpr double most_final_gain = 0.05;
constexpr float least_dark = 1e-30F;

/// Exported materials are often pure white, and in a crevice a few links can close into a loop
/// where more rays would find a way out. Light in such a loop would grow without end. So the links
/// of small faces and of backs lose some light, and the passes make up for it.
Rgb over_links(Rgb reflectance, bool is_small, bool is_back) {
  constexpr float nearly_white = 0.995F;
  if (!is_small && !is_back) return reflectance;
  const auto damped = [&](float share) {
    return share > nearly_white ? (is_small ? 0.9F : nearly_white) : share;
  };
  return {damped(reflectance.x), damped(reflectance.y), damped(reflectance.z)};
}

/// Names a cell of a grid, and the axis direction nearest to the normal.
std::uint64_t cluster_key(Vector centre, Vector32 normal, double cell) {
  const Vector32 size = highest_of(normal, -normal);
  int axis = size.y > size.x ? 1 : 0;
  if (size.z > size[axis]) axis = 2;
  std::uint64_t key = 2 * axis + (normal[axis] > 0 ? 1 : 0);
  for (const double coordinate : {centre.x, centre.y, centre.z}) {
    key = key << 20 |
          (static_cast<std::uint64_t>(std::llround(std::floor((coordinate + 1) / cell))) & 0xfffff);
  }
  return key;
}

}  // namespace

Gatherers::Gatherers(const Model& model, Solution& solution, float base_area, Threads& threads)
    : model_(model),
      solution_(solution),
      threads_(threads),
      base_area_(base_area),
      branches_(solution.tree.branches().begin(),
                solution.tree.branches().end() - std::ssize(later_branches())),
      elements_(solution.links.size()),
      impulses_(solution.links.size(), {.dark = least_dark}) {
  threads.tabulate(elements_.size(), gatherers_, [&](std::size_t index) -> Gatherer {
    const Element& element = solution.tree[elements_[index] = solution.links[index].receiver];
    const Rgb given = model.problem.material_of(element.patch).reflectance;
    return {model.rules == scene::Rules::first
                ? given
                : over_links(given, element.area < base_area / 16, model.is_back(element.patch)),
            element.importance()};
  });
  for (const Gatherer& gatherer : gatherers_)
    highest_reflectance_ = std::max(highest_reflectance_, largest(gatherer.reflectance));
  light_.reserve(std::size_t{2} * solution.tree.size());
}

void Gatherers::find_clusters() {
  const ElementTree& tree = solution_.tree;
  const double cell = 2 * std::sqrt(base_area_);
  std::vector<std::uint64_t> keys;
  threads_.tabulate(elements_.size(), keys, [&](std::size_t index) {
    const ElementId id = elements_[index];
    return cluster_key(tree.centre_of(id), model_.problem.patches[tree[id].patch].normal, cell);
  });
  std::unordered_map<std::uint64_t, std::uint32_t> clusters;
  members_.reserve(keys.size());
  threads_.run_in_order(keys.size(), [&](std::size_t index) {
    members_.push_back({clusters.try_emplace(keys[index], clusters.size()).first->second,
                        tree[elements_[index]].area});
  });
  clusters_ = static_cast<std::uint32_t>(clusters.size());
}

void Gatherers::look_ahead(const SolutionStats& stats, Sight sight) {
  if (members_.empty()) find_clusters();
  const std::vector<ElementId>& leaves = stats.leaves();
  light_.resize(solution_.tree.size());
  threads_.run_each(leaves.size(), [&](std::size_t index) {
    light_[leaves[index]] = solution_.reflected(model_, leaves[index]);
  });
  pull_up(later_branches(), light_);
  threads_.tabulate(elements_.size(), impulses_, [&](std::size_t index) -> Impulse {
    const ElementId id = elements_[index];
    return {.reflected = light_[id], .dark = least_dark + stats.darkness(solution_.tree[id].patch)};
  });
  // What rounding hides from the rays goes over the links instead, so it biases nothing.
  threads_.run_each(leaves.size(), [&](std::size_t index) {
    Rgb& light = light_[leaves[index]];
    light = sight == Sight::rough ? light - ShortRgb::of(quad_of(light)).full() : Rgb{};
  });
}

void Gatherers::blend(std::span<const Estimate> estimates,
                      std::vector<Illumination>& illuminations) {
  light_.resize(solution_.tree.size());
  threads_.run_each(estimates.size(), [&](std::size_t index) {
    const ElementId leaf = estimates[index].id;
    const Rgb reflectance = model_.problem.material_of(solution_.tree[leaf].patch).reflectance;
    const Rgb before = illuminations[leaf].irradiance * reflectance;
    illuminations[leaf].blend(estimates[index]);
    light_[leaf] += illuminations[leaf].irradiance * reflectance - before;
  });
}

void Gatherers::set_impulses() {
  pull_up(later_branches(), light_);
  threads_.run_each(elements_.size(), [&](std::size_t index) {
    impulses_[index].change = light_[elements_[index]];
    impulses_[index].reflected += light_[elements_[index]];
  });
  if (!members_.empty()) spread_over_clusters();
}

Bounces Gatherers::bounces(double tolerance) const {
  const int steps = model_.rules == scene::Rules::first
                        ? most_steps
                        : std::clamp(static_cast<int>(most_visits / (gatherers_.size() + 1)),
                                     fewest_steps_allowed, most_steps);
  return {.linked_elements = solution_.linked_elements,
          .elements = elements_,
          .branches = branches_,
          .gatherers = gatherers_,
          .links = solution_.links,
          .impulses = impulses_,
          .goal = {tolerance * std::max(1 - highest_reflectance_, 0.01F), steps}};
}

/// Most of a later pass's change is noise, which a few links would pass on nearly whole. So each
/// cluster keeps its total change, and shares it out by brightness; what is dark stays dark.
void Gatherers::spread_over_clusters() {
  struct Cluster {
    Quad change;
    Quad power;
  };
  std::vector<Cluster> clusters(clusters_);
  const auto midway = [&](std::size_t index) {
    const Quad value = quad_of(impulses_[index].reflected) - quad_of(impulses_[index].change) / 2;
    return value > 0 ? value : Quad{};
  };
  for (std::size_t index = 0; index < members_.size(); ++index) {
    const auto [cluster, area] = members_[index];
    clusters[cluster].change += quad_of(impulses_[index].change) * area;
    clusters[cluster].power += midway(index) * area;
  }
  for (Cluster& cluster : clusters) cluster.change /= cluster.power + 1e-35F;
  threads_.run_each(members_.size(), [&](std::size_t index) {
    impulses_[index].change = rgb_of(midway(index) * clusters[members_[index].cluster].change);
  });
}

void Gatherers::add(std::span<const Rgb> gains) {
  light_.assign(solution_.tree.size(), {});
  threads_.run_each(gains.size(),
                    [&](std::size_t index) { light_[elements_[index]] = gains[index]; });
  for (const auto& [parent, child, share] : later_branches())
    light_[child] = light_[child + 1] = light_[parent];
  const std::vector<ElementId> leaves = solution_.tree.leaves();
  threads_.run_each(leaves.size(), [&](std::size_t index) {
    Rgb& irradiance = solution_.illuminations[leaves[index]].irradiance;
    irradiance = highest_of(irradiance + light_[leaves[index]], Rgb{});
  });
}

bool Gatherers::has_converged(const Bounces::Result& result) const {
  return model_.rules == scene::Rules::first ? result.has_met_goal
                                             : result.share_gained < most_final_gain;
}

}  // namespace tessarun::radiosity

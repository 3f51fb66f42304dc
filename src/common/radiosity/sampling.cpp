#include "common/radiosity/sampling.hpp"

#include <bit>

#include "common/math/random.hpp"

namespace tessarun::radiosity {
namespace {

constexpr std::uint32_t fewest_samples = 2 * samples_per_group;
// A vertex averages several leaves, and a long Sobol sequence is more even than its groups.
constexpr double share_of_variance_left = 0.4;
// Ray origins keep this far from a leaf's edges, and so on its side of the walls that stand there.
constexpr double inset = 2 * ray_gap;

// A hot spot is this many times as bright as its object, of which it is thus a small part.
constexpr double hot_in_means = 16;
constexpr std::size_t most_hot_spots = 4096;

Receiver receiver_for(const Model& model, const Solution& solution, const Backlog::Quota& quota) {
  const ElementId leaf = quota.id;
  const auto [a, b, c] = solution.tree.corners_of(leaf);
  const Vector centre = (a + b + c) / 3;
  const double shrink = std::max(0.0, 1 - inset / solution.tree[leaf].clearance());
  const std::uint32_t patch = solution.tree[leaf].patch;
  const Vector32 normal = model.problem.patches[patch].normal;
  return {.id = leaf,
          .corner = (centre + (a - centre) * shrink).as<float>() + normal * ray_gap,
          .edge1 = ((b - a) * shrink).as<float>(),
          .edge2 = ((c - a) * shrink).as<float>(),
          .normal = normal,
          .reflectance = model.problem.material_of(patch).reflectance,
          .first_sample = solution.illuminations[leaf].samples,
          .samples = quota.samples,
          .share_per_brightness = quota.share_per_brightness};
}

Batch batch_for(const Model& model, const Solution& solution,
                std::span<const Backlog::Quota> quotas) {
  Batch batch;
  batch.receivers.reserve(quotas.size());
  for (std::size_t index = 0; index < quotas.size(); ++index) {
    solution.prefetch_after(index, quotas.size(), [&](std::size_t at) { return quotas[at].id; });
    batch.receivers.push_back(receiver_for(model, solution, quotas[index]));
  }
  return batch;
}

/// `add_quota(leaf, quotas)` is called for each of the leaves.
Backlog backlog_of(const Model& model, const Solution& solution, auto add_quota) {
  std::vector<ElementId> leaves = solution.tree.leaves();
  const std::size_t count = leaves.size();
  return {count,
          [leaves = std::move(leaves), add_quota](std::size_t begin, std::size_t end,
                                                  std::vector<Backlog::Quota>& quotas) {
            for (std::size_t index = begin; index < end; ++index) add_quota(leaves[index], quotas);
          },
          [&model, &solution](std::span<const Backlog::Quota> quotas) {
            return batch_for(model, solution, quotas);
          }};
}

/// Only a scene with many faces has any.
bool is_small(const Model& model, const Element& element) {
  return element.longest_edge < 4 * model.problem.finest_detail;
}

/// A small, dark piece of a back is the inside of a piece of furniture. Its guess will do.
bool is_buried(const Model& model, const Solution& solution, const SolutionStats& stats,
               ElementId leaf) {
  const Element& element = solution.tree[leaf];
  return is_small(model, element) && model.problem.patches[element.patch].layer == Layer::back &&
         sum(solution.reflected(model, leaf)) < nearly_black * stats.typical_brightness();
}

}  // namespace

std::uint32_t round_samples(double wanted) {
  const auto count = static_cast<std::uint32_t>(std::max<double>(wanted, fewest_samples));
  const std::uint32_t step = std::max(std::bit_floor(count) / 4, samples_per_group);
  return (count + step / 2) & ~(step - 1);
}

std::vector<HotSpot> hot_spots_of(const Model& model, const Solution& solution,
                                  const SolutionStats& stats) {
  const ElementTree& tree = solution.tree;
  const auto brightness = [&](ElementId leaf) { return sum(solution.reflected(model, leaf)); };
  std::vector<ElementId> leaves = stats.leaves();
  std::erase_if(leaves, [&](ElementId leaf) {
    return brightness(leaf) <=
           hot_in_means * (sum(stats.mean_radiosity(model.triangles[tree[leaf].patch].object)) +
                           stats.dark_back());
  });
  std::ranges::stable_sort(leaves, std::greater(),
                           [&](ElementId leaf) { return brightness(leaf) * tree[leaf].area; });
  leaves.resize(std::min(leaves.size(), most_hot_spots));
  std::vector<HotSpot> spots;
  for (const ElementId leaf : leaves) {
    const auto [a, b, c] = tree.corners_of(leaf);
    Patch shape = model.problem.patches[tree[leaf].patch];
    shape.corners = {a.as<float>(), b.as<float>(), c.as<float>()};
    shape.area = tree[leaf].area;
    spots.push_back({leaf, tree[leaf].patch, shape});
  }
  return spots;
}

Backlog first_pass(const Model& model, const Solution& solution) {
  return backlog_of(model, solution, [&](ElementId leaf, std::vector<Backlog::Quota>& quotas) {
    if (model.problem.reflects(solution.tree[leaf].patch))
      quotas.push_back({leaf, samples_per_group});
  });
}

Backlog later_pass(const Model& model, const Solution& solution, const SolutionStats& stats,
                   std::uint32_t pass, double effort) {
  const Accuracy& accuracy = stats.accuracy();
  const double samples_per_variance =
      share_of_variance_left / (accuracy.tolerance * accuracy.tolerance);
  const auto add_quota = [&, samples_per_variance, pass, effort](
                             ElementId leaf, std::vector<Backlog::Quota>& quotas) {
    // For a given number of rays, this makes the mean square error over the area least.
    const double needed = stats.expected_variance(leaf) * samples_per_variance;
    const double wanted = effort * std::min<double>(needed, accuracy.most_samples) *
                          std::sqrt(std::min(solution.tree[leaf].importance(), 1.0F));
    const std::uint32_t taken = solution.illuminations[leaf].samples;
    // A leaf that wants fewer than the fewest samples takes them by chance, unless it has none
    // and this is the last pass, or it was just made, perhaps for a shadow that it has yet to find.
    const double chance = taken == 0 && (effort == 1 || leaf >= solution.linked_elements)
                              ? 1
                              : std::min((wanted - taken) / fewest_samples, 1.0);
    if (KeyedRandom(model.problem.seed, {leaf, pass, 2}).unit() >= chance ||
        !model.problem.reflects(solution.tree[leaf].patch) ||
        is_buried(model, solution, stats, leaf))
      return;

    // Such a leaf is one of a crowd, over which its vertices are averaged.
    const bool is_in_crowd =
        effort == 1 && wanted < samples_per_group && is_small(model, solution.tree[leaf]);
    quotas.push_back(
        {leaf,
         is_in_crowd ? samples_per_group
                     : std::max(round_samples(wanted), taken + fewest_samples) - taken,
         effort < 1 ? static_cast<float>(stats.share_per_brightness(leaf) / chance) : 0});
  };
  return backlog_of(model, solution, add_quota);
}

}  // namespace tessarun::radiosity

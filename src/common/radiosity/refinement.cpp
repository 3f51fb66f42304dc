// Decides where the mesh is finer. It starts from a base area for each patch, which is less on
// small objects and where faces enclose each other. After a pass, a leaf is halved up to three
// times if its light tilts by more than noise explains, or if it gives an object much of its light
// from close by. Grading then halves the leaves that border on much finer ones.
//
// Invariant: two children together hold their parent's light, as a guess without samples.

#include "common/radiosity/refinement.hpp"

#include <numbers>
#include <numeric>

namespace tessarun::radiosity {
namespace {

constexpr float shortest_edge = 20 * ray_gap;
// In tolerances: how much the light may vary across a leaf of the base area, and how much of an
// object's light a leaf may give it from close by.
constexpr float most_tilt = 2;
constexpr float most_near_share = 0.01F;
constexpr double most_new_in_base_leaves = 12;
constexpr int grading_sweeps = 2;
constexpr float smallest_graded_in_base_areas = 0.01F;

struct Halving {
  ElementId leaf;
  Vector32 slope;
  int times;
};

/// A leaf's area, or more for a long, thin one, whose light varies as that of a larger one does.
float extent(const Element& element) {
  return std::max(element.area, element.longest_edge * element.longest_edge / 8);
}

/// The children start from their parent's linear fit, and keep its total.
void halve_lit(Solution& solution, ElementId leaf, Vector32 slope, int times) {
  if (times == 0) return;
  ElementTree& tree = solution.tree;
  const Illumination parent = solution.illuminations[leaf];
  const ElementId first = tree.halve(leaf);
  const float ratio = tree[first].area / tree[first + 1].area;
  const float rise = std::clamp(
      dot(slope, (tree.centre_of(first) - tree.centre_of(leaf)).as<float>()), -1.0F, 1 / ratio);
  for (const float factor : {1 + rise, std::max(0.0F, 1 - rise * ratio)}) {
    solution.illuminations.push_back({.irradiance = parent.irradiance * factor,
                                      .variance = parent.variance * factor,
                                      .variance_groups = 1});
  }
  halve_lit(solution, first, slope, times - 1);
  halve_lit(solution, first + 1, slope, times - 1);
}

/// How many of the steps `value` exceeds.
int steps_below(double value, std::array<double, 3> steps) {
  return static_cast<int>(std::ranges::count_if(steps, [&](double step) { return value > step; }));
}

/// For a measure in tolerances, which halving a leaf halves.
int halvings_for(double excess) { return steps_below(excess, {1, 2, 8}); }

/// By its own variance. The expected one can only add to the noise.
std::uint8_t is_tilted(const Illumination& illumination) {
  if (illumination.samples == 0) return 0;
  return illumination.tilt_square() > 2 * illumination.tilt_noise() ? 1 : 0;
}

/// A tilt that barely stands clear of the noise earns one halving only. Otherwise the children,
/// whose samples are few, would be split by chance faster than they are cleared.
int halvings_for_tilt(const SolutionStats& stats, ElementId leaf, const Solution& solution) {
  Illumination illumination = solution.illuminations[leaf];
  const float level = stats.level(leaf);
  illumination.variance =
      std::max(illumination.variance, stats.expected_variance(leaf) * level * level);
  const float tilt =
      std::sqrt(std::max(0.0F, illumination.tilt_square() - 2 * illumination.tilt_noise())) / level;
  const float size = std::sqrt(extent(solution.tree[leaf]) / solution.tree[leaf].base_area);
  return std::min(
      halvings_for(std::min(tilt, 1.0F) * size / most_tilt / stats.accuracy().tolerance),
      steps_below(illumination.tilt_square() / (illumination.tilt_noise() + 1e-37), {2, 4, 7}));
}

/// Whether a neighbour is so much finer that its light would be drawn out into streaks across this
/// leaf. Such a leaf also often holds a corner of a shadow that its own samples missed.
bool borders_on_detail(const ElementTree& tree, ElementId leaf) {
  const Points& points = tree.points();
  for (int corner = 0; corner < 3; ++corner) {
    const PointId from = tree[leaf].corners[corner];
    const PointId to = tree[leaf].corners[(corner + 1) % 3];
    const std::optional<PointId> inner = points.inside(from, to);
    if (inner && (points.inside(from, *inner) || points.inside(*inner, to)) &&
        length(points[to] - points[from]) > tree[leaf].longest_edge / 2)
      return true;
  }
  return false;
}

bool may_split(const Model& model, const Element& element) {
  return element.longest_edge > shortest_edge && model.problem.reflects(element.patch);
}

/// Halves each leaf as often as `times_for` says. That is asked only of those that `may_want` any,
/// a quick test by which they are picked out without a branch, since none could be foreseen.
void halve_chosen(const Model& model, std::span<const ElementId> leaves, Solution& solution,
                  Threads& threads, const auto& may_want, const auto& times_for) {
  std::vector<Halving> halvings;
  threads.collect_chunks(
      leaves.size(), halvings, [&](std::size_t begin, std::size_t end, auto& found) {
        std::array<ElementId, Threads::chunk_size> candidates;
        std::size_t count = 0;
        for (const ElementId leaf : leaves.subspan(begin, end - begin)) {
          candidates[count] = leaf;
          count += may_want(leaf) ? 1 : 0;
        }
        for (std::size_t index = 0; index < count; ++index) {
          solution.prefetch_after(index, count, [&](std::size_t at) { return candidates[at]; });
          const ElementId leaf = candidates[index];
          const int times = times_for(leaf);
          if (times > 0 && may_split(model, solution.tree[leaf]))
            found.push_back({leaf, solution.relative_slope(model, leaf), times});
        }
      });
  for (std::size_t index = 0; index < halvings.size(); ++index) {
    solution.prefetch_after(index, halvings.size(),
                            [&](std::size_t at) { return halvings[at].leaf; });
    halve_lit(solution, halvings[index].leaf, halvings[index].slope, halvings[index].times);
  }
}

/// The pieces of a sliver cover next to no area, so a crowd of slivers could want any number. Once
/// they have had their share, those that are left stay as they are. In a scene with many faces the
/// long ones go first, since they show as streaks.
void halve_to_base(const Model& model, const Accuracy& accuracy, ElementTree& tree) {
  const double most_elements = tree.size() + most_new_in_base_leaves * accuracy.base_leaves();
  const auto largest = [&](ElementId id) {
    return tree[id].base_area * std::numbers::sqrt2_v<float>;
  };
  const auto is_too_large = [&](ElementId id) {
    return tree.is_leaf(id) && extent(tree[id]) > largest(id) && may_split(model, tree[id]);
  };
  for (const float details : {64.0F, 32.0F, 16.0F, 8.0F}) {
    const float edge = details * model.problem.finest_detail;
    for (ElementId id = 0; edge > 0 && id < tree.size() && tree.size() < most_elements; ++id) {
      if (tree[id].longest_edge > edge && is_too_large(id)) tree.halve(id);
    }
  }
  for (ElementId id = 0; id < tree.size(); ++id) {
    if (!is_too_large(id)) continue;
    if (tree.size() < most_elements || tree[id].area > largest(id)) {
      tree.halve(id);
    } else {
      tree.set_base_area(id, extent(tree[id]));
    }
  }
}

/// The solution has no light yet.
void finish_mesh(const Model& model, const Accuracy& accuracy, double focus_area,
                 Solution& solution) {
  halve_to_base(model, accuracy, solution.tree);
  solution.linked_elements = solution.tree.size();
  solution.focus_area = focus_area;
  make_room(solution.illuminations, solution.tree.size());
  solution.illuminations.resize(solution.tree.size());
}

}  // namespace

std::size_t first_elements(const Model& model, const Accuracy& accuracy) {
  return 2 * model.triangles.size() + static_cast<std::size_t>(5 * accuracy.base_leaves());
}

Solution uncut_mesh(const Model& model, const Accuracy& accuracy) {
  const std::size_t elements = first_elements(model, accuracy);
  Solution solution{.tree = ElementTree(model.triangles, elements)};
  make_room(solution.illuminations, elements);
  return solution;
}

Solution first_mesh(const Model& model, const Accuracy& accuracy, Solution uncut,
                    std::vector<Contact> contacts) {
  constexpr double most_leaves_for_a_small_object = 128;
  constexpr double most_for_shadows_in_base_leaves = 40;
  // Lit backs, such as the outside of a room, must not coarsen the fronts.
  const double area = std::accumulate(model.object_areas.begin(),
                                      model.object_areas.begin() + std::ssize(model.backs), 0.0);
  const double per_object =
      std::min(accuracy.base_leaves() / 4 / static_cast<double>(model.backs.size()),
               most_leaves_for_a_small_object);
  ElementTree& tree = uncut.tree;
  for (ElementId id = 0; id < tree.size(); ++id) {
    const double for_object = model.object_areas[model.triangles[id].object] / per_object;
    tree.set_base_area(id, static_cast<float>(std::min(area / accuracy.base_leaves(), for_object)));
  }
  cut_along(tree, std::move(contacts), model.problem.finest_detail);
  if (!model.shadow_edges.empty()) {
    // Halved first, or many shadows side by side would make the trees deep.
    halve_to_base(model, accuracy, tree);
    cut_along(tree, model.shadow_edges, 0,
              tree.size() +
                  static_cast<ElementId>(most_for_shadows_in_base_leaves * accuracy.base_leaves()));
  }
  finish_mesh(model, accuracy, area, uncut);
  return uncut;
}

bool refocus(const Model& model, const Accuracy& accuracy, const std::vector<Links>& links,
             Solution& solution) {
  ElementTree& tree = solution.tree;
  double enclosed_area = 0;
  for (const Links& leaf : links) enclosed_area += tree[leaf.receiver].area * leaf.enclosure();
  if (enclosed_area < ray_gap * ray_gap || enclosed_area > solution.focus_area / 8) return false;
  for (const Links& leaf : links) {
    const double base = enclosed_area / accuracy.base_leaves() / (leaf.enclosure() + 1e-30);
    tree.set_base_area(leaf.receiver,
                       static_cast<float>(std::min<double>(base, tree[leaf.receiver].base_area)));
  }
  finish_mesh(model, accuracy, enclosed_area, solution);
  return true;
}

void Refiner::look_ahead(const Solution& solution, Threads& threads) {
  near_units_.assign(solution.tree.size(), 0);
  threads.tabulate(solution.tree.size(), is_tilted_,
                   [&](std::size_t id) { return is_tilted(solution.illuminations[id]); });
}

void Refiner::note(std::span<const Estimate> estimates, std::span<const Illumination> illuminations,
                   Threads& threads) {
  threads.run_each(estimates.size(), [&](std::size_t index) {
    is_tilted_[estimates[index].id] = is_tilted(illuminations[estimates[index].id]);
  });
}

void Refiner::note(std::span<const NearShare> near_shares) {
  for (const auto [source, units] : near_shares) near_units_[source] += units;
}

void Refiner::refine(const Model& model, const Accuracy& accuracy, Solution& solution,
                     Threads& threads) {
  const SolutionStats stats(model, solution, accuracy, threads);
  const double excess_per_unit = NearShare::unit / most_near_share / accuracy.tolerance;
  const auto near_excess = [&](ElementId leaf) {
    return static_cast<double>(near_units_[leaf]) * excess_per_unit;
  };
  halve_chosen(
      model, stats.leaves(), solution, threads,
      [&](ElementId leaf) { return is_tilted_[leaf] + (near_excess(leaf) > 1 ? 1 : 0) > 0; },
      [&](ElementId leaf) {
        return std::max(is_tilted_[leaf] != 0 ? halvings_for_tilt(stats, leaf, solution) : 0,
                        halvings_for(near_excess(leaf)));
      });
  is_tilted_ = decltype(is_tilted_)();
  near_units_ = decltype(near_units_)();
  for (int sweep = 0; sweep < grading_sweeps; ++sweep) grade(model, solution, threads);
}

/// A leaf that was left whole the last time is looked at again only if an edge has been divided
/// from one of its corners.
void Refiner::grade(const Model& model, Solution& solution, Threads& threads) {
  const ElementTree& tree = solution.tree;
  const std::span divisions(tree.points().divisions());
  std::vector<std::uint8_t> is_touched(tree.points().size());
  for (const auto& [from, to, inner] : divisions.subspan(graded_divisions_))
    is_touched[from] = is_touched[to] = 1;
  graded_divisions_ = divisions.size();

  const ElementId first_new = std::exchange(graded_elements_, tree.size());
  halve_chosen(
      model, tree.leaves(), solution, threads,
      [&](ElementId leaf) {
        const auto [a, b, c] = tree[leaf].corners;
        return (is_touched[a] | is_touched[b] | is_touched[c] | (leaf >= first_new ? 1 : 0)) != 0;
      },
      [&](ElementId leaf) {
        const bool is_sizeable =
            extent(tree[leaf]) > smallest_graded_in_base_areas * tree[leaf].base_area;
        return is_sizeable && borders_on_detail(tree, leaf) ? 1 : 0;
      });
}

}  // namespace tessarun::radiosity

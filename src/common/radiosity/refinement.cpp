#include "common/radiosity/refinement.hpp"

namespace tessarun::radiosity {
namespace {

constexpr float shortest_edge = 20 * ray_gap;
// In tolerances: how much the light may vary across a leaf of the base area, and how much of an
// object's light a leaf may give it from close by.
constexpr float most_tilt = 2;
constexpr float most_near_share = 0.01F;
constexpr int grading_sweeps = 2;
constexpr float smallest_graded_in_base_areas = 0.01F;

/// A leaf's area, or more for a long, thin one, whose light varies as that of a larger one does.
float extent(const Element& element) {
  return std::max(element.area, element.longest_edge * element.longest_edge / 8);
}

/// The children start from their parent's linear fit, and keep its total.
void halve_lit(Solution& solution, ElementId leaf, Vector32 slope, int times) {
  if (times == 0) return;
  ElementTree& tree = solution.tree;
  const Shade parent = solution.shades[leaf];
  const ElementId first = tree.halve(leaf);
  const float ratio = tree[first].area / tree[first + 1].area;
  const float rise = std::clamp(
      dot(slope, (tree.centre_of(first) - tree.centre_of(leaf)).as<float>()), -1.0F, 1 / ratio);
  for (const float factor : {1 + rise, std::max(0.0F, 1 - rise * ratio)}) {
    solution.shades.push_back({parent.irradiance * factor, {}, parent.variance * factor, 1, 0});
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

/// A tilt that barely stands clear of the noise earns one halving only. Otherwise the children,
/// whose samples are few, would be split by chance faster than they are cleared.
int halvings_for_tilt(const Survey& survey, ElementId leaf, const Solution& solution,
                      float expected_variance) {
  Shade shade = solution.shades[leaf];
  if (shade.samples == 0) return 0;
  const float level = survey.level(leaf);
  shade.variance = std::max(shade.variance, expected_variance * level * level);
  const float tilt =
      std::sqrt(std::max(0.0F, shade.tilt_square() - 2 * shade.tilt_noise())) / level;
  const float size = std::sqrt(extent(solution.tree[leaf]) / survey.base_area(leaf));
  return std::min(
      halvings_for(std::min(tilt, 1.0F) * size / most_tilt / survey.accuracy().tolerance),
      steps_below(shade.tilt_square() / (shade.tilt_noise() + 1e-37), {2, 4, 7}));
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
  return element.longest_edge > shortest_edge &&
         sum(model.problem.material_of(element.patch).reflectance) > 0;
}

}  // namespace

Solution first_mesh(const Model& model, const Accuracy& accuracy, std::vector<Contact> contacts) {
  ElementTree tree(model.triangles);
  cut_along(tree, std::move(contacts));
  const std::vector<float> bases = base_areas(model, accuracy);
  for (ElementId id = 0; id < tree.size(); ++id) {
    const float base = bases[model.triangles[tree[id].patch].object];
    if (tree.is_leaf(id) && extent(tree[id]) > base * std::sqrt(2.0F) && may_split(model, tree[id]))
      tree.halve(id);
  }
  std::vector<Shade> shades(tree.size());
  const ElementId size = tree.size();
  return {std::move(tree), std::move(shades), {}, size};
}

void refine(const Model& model, const Accuracy& accuracy, const std::vector<NearShare>& near_shares,
            Solution& solution) {
  const ElementTree& tree = solution.tree;
  const Survey survey(model, solution, accuracy);
  const std::vector<float> variances = survey.expected_variances();
  std::vector<std::uint64_t> near_units(tree.size());
  for (const auto [source, units] : near_shares) near_units[source] += units;

  for (const ElementId leaf : survey.leaves()) {
    if (!may_split(model, tree[leaf])) continue;
    const double near_share = static_cast<double>(near_units[leaf]) * NearShare::unit;
    const int times = std::max(halvings_for_tilt(survey, leaf, solution, variances[leaf]),
                               halvings_for(near_share / most_near_share / accuracy.tolerance));
    if (times > 0) halve_lit(solution, leaf, solution.relative_slope(model, leaf), times);
  }

  for (int sweep = 0; sweep < grading_sweeps; ++sweep) {
    for (const ElementId leaf : tree.leaves()) {
      if (extent(tree[leaf]) > smallest_graded_in_base_areas * survey.base_area(leaf) &&
          may_split(model, tree[leaf]) && borders_on_detail(tree, leaf)) {
        halve_lit(solution, leaf, solution.relative_slope(model, leaf), 1);
      }
    }
  }
}

}  // namespace tessarun::radiosity

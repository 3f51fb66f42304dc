#include "common/radiosity/survey.hpp"

#include <numeric>

namespace tessarun::radiosity {
namespace {

constexpr double base_leaves_times_tolerance = 100;
constexpr float pull_of_surroundings = 0.7F;
constexpr double most_base_leaves_for_a_small_object = 128;
// Below this share of the typical brightness, a surface is held to an absolute error.
constexpr double nearly_black = 0.01;
constexpr double smallest_sizeable_object = 0.002;
constexpr double share_that_is_bright = 0.15;
constexpr float white_over_bright = 1.8F;

double total_area(const Model& model) {
  return std::accumulate(model.object_areas.begin(), model.object_areas.end(), 0.0);
}

}  // namespace

std::vector<float> base_areas(const Model& model, const Accuracy& accuracy) {
  const double leaves = base_leaves_times_tolerance / accuracy.tolerance;
  const double per_object = std::min(leaves / 4 / static_cast<double>(model.objects.size()),
                                     most_base_leaves_for_a_small_object);
  const double common = total_area(model) / leaves;
  std::vector<float> areas;
  for (const double area : model.object_areas) {
    areas.push_back(static_cast<float>(std::min(common, area / per_object)));
  }
  return areas;
}

Survey::Survey(const Model& model, const Solution& solution, const Accuracy& accuracy)
    : model_(model),
      solution_(solution),
      accuracy_(accuracy),
      leaves_(solution.tree.leaves()),
      objects_(model.objects.size()),
      levels_(solution.tree.size()) {
  for (const ElementId leaf : leaves_) {
    const Element& element = solution.tree[leaf];
    const std::uint32_t object = model.triangles[element.patch].object;
    const double share = element.area / model.object_areas[object];
    const Rgb reflected = solution.reflected(model, leaf);
    const Rgb emission = model.problem.material_of(element.patch).emission;
    objects_[object].reflected += reflected.as<double>() * share;
    objects_[object].emitted += emission.as<double>() * share;
    levels_[leaf] = sum(reflected + emission);
  }

  const std::vector<float> bases = base_areas(model, accuracy);
  const double sizeable_area = smallest_sizeable_object * total_area(model);
  double lit_area = 0;
  double logarithms = 0;
  for (std::size_t index = 0; index < objects_.size(); ++index) {
    Object& object = objects_[index];
    const double area = model.object_areas[index];
    object.base_area = bases[index];
    if (sum(object.reflected) <= 0) continue;
    object.share_per_power =
        1 / (std::max(area, sizeable_area) * sum(object.reflected + object.emitted));
    lit_area += area;
    logarithms += area * std::log(sum(object.reflected));
  }
  typical_brightness_ = lit_area > 0 ? std::exp(logarithms / lit_area) : 0;

  for (const ElementId leaf : leaves_) {
    const double usual = std::min(typical_brightness_, sum(object_of(leaf).reflected));
    levels_[leaf] += static_cast<float>(nearly_black * usual) + 1e-18F;
  }
}

std::vector<float> Survey::expected_variances() const {
  const ElementTree& tree = solution_.tree;
  std::vector<float> variances(tree.size());
  std::vector<double> by_object(model_.objects.size());
  for (const ElementId leaf : leaves_) {
    const std::uint32_t object = model_.triangles[tree[leaf].patch].object;
    variances[leaf] = solution_.shades[leaf].variance / level(leaf) / level(leaf);
    by_object[object] += variances[leaf] * tree[leaf].area / model_.object_areas[object];
  }
  pull_up(tree, variances);
  const auto mix = [&](ElementId id, float around) {
    variances[id] += (around - variances[id]) * pull_of_surroundings;
  };
  for (ElementId id = 0; id < tree.size(); ++id) {
    if (tree[id].patch == id) mix(id, static_cast<float>(by_object[model_.triangles[id].object]));
    if (tree.is_leaf(id)) continue;
    mix(tree.first_child(id), variances[id]);
    mix(tree.first_child(id) + 1, variances[id]);
  }
  return variances;
}

float Survey::white() const {
  std::vector<std::pair<float, float>> lit;
  double area = 0;
  for (const ElementId leaf : leaves_) {
    const float light = largest(solution_.reflected(model_, leaf));
    if (light > 0) area += lit.emplace_back(light, solution_.tree[leaf].area).second;
  }
  std::ranges::sort(lit, std::greater());
  area *= share_that_is_bright;
  for (const auto& [light, its_area] : lit) {
    if ((area -= its_area) <= 0) return white_over_bright * light;
  }
  return 1;
}

double Survey::remaining_error() const {
  double total = 0;
  for (const ElementId leaf : leaves_) {
    const Shade& shade = solution_.shades[leaf];
    const float samples = static_cast<float>(std::max(shade.samples, samples_per_group));
    total += solution_.tree[leaf].area * std::sqrt(shade.variance / samples) / level(leaf);
  }
  return total / total_area(model_);
}

}  // namespace tessarun::radiosity

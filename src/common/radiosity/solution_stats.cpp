#include "common/radiosity/solution_stats.hpp"

namespace tessarun::radiosity {
namespace {

constexpr float pull_of_surroundings = 0.7F;
constexpr double smallest_sizeable_object = 0.002;
constexpr double share_that_is_bright = 0.15;
constexpr float white_over_bright = 1.8F;

/// Of lights with their importance, brightest first.
float bright_among(const std::vector<std::pair<float, float>>& lit) {
  double weight = 0;
  for (const auto& [light, importance] : lit) weight += importance;
  weight *= share_that_is_bright;
  for (const auto& [light, importance] : lit) {
    if ((weight -= importance) <= 0) return light;
  }
  return lit.back().first;
}

}  // namespace

SolutionStats::SolutionStats(const Model& model, const Solution& solution, const Accuracy& accuracy)
    : model_(model),
      solution_(solution),
      accuracy_(accuracy),
      leaves_(solution.tree.leaves()),
      objects_(model.objects.size()),
      levels_(solution.tree.size()) {
  for (const ElementId leaf : leaves_) {
    const Element& element = solution.tree[leaf];
    const std::uint32_t object = model.triangles[element.patch].object;
    const double share = element.area / model.object_areas[object] *
                         model.problem.material_of(element.patch).coverage;
    const Rgb reflected = solution.reflected(model, leaf);
    const Rgb emission = model.problem.material_of(element.patch).emission;
    objects_[object].reflected += reflected.as<double>() * share;
    objects_[object].emitted += emission.as<double>() * share;
    objects_[object].importance += element.importance();
    levels_[leaf] = sum(reflected + emission);
  }

  const double sizeable_area = smallest_sizeable_object * solution.focus_area;
  double lit_importance = 0;
  double logarithms = 0;
  for (std::size_t index = 0; index < objects_.size(); ++index) {
    Object& object = objects_[index];
    const double area = model.object_areas[index];
    if (sum(object.reflected) <= 0) continue;
    object.share_per_power =
        1 / (std::max(area, sizeable_area) * sum(object.reflected + object.emitted));
    if (index < model.backs.size()) {
      const auto dark = static_cast<float>(nearly_black * sum(object.reflected));
      if (area >= sizeable_area && (dark_back_ == 0 || dark < dark_back_)) dark_back_ = dark;
    } else if (sum(object.reflected) < dark_back_) {
      object.share_per_power = 0;
      continue;
    }
    lit_importance += object.importance;
    logarithms += object.importance * std::log(sum(object.reflected));
  }
  typical_brightness_ = lit_importance > 0 ? std::exp(logarithms / lit_importance) : 0;

  for (std::size_t index = 0; index < objects_.size(); ++index) {
    const double usual = std::min(typical_brightness_, sum(objects_[index].reflected));
    objects_[index].darkness = static_cast<float>(nearly_black * usual) + 1e-18F +
                               (index < model.backs.size() ? 0 : dark_back_);
  }
  for (const ElementId leaf : leaves_) levels_[leaf] += object_of(leaf).darkness;
}

std::vector<float> SolutionStats::expected_variances() const {
  const ElementTree& tree = solution_.tree;
  std::vector<float> variances(tree.size());
  std::vector<double> by_object(model_.objects.size());
  for (const ElementId leaf : leaves_) {
    const std::uint32_t object = model_.triangles[tree[leaf].patch].object;
    variances[leaf] = solution_.illuminations[leaf].variance / level(leaf) / level(leaf);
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

bool SolutionStats::backs_make_a_room() const {
  const double widest_crevice = std::sqrt(solution_.focus_area) / 20;
  double area = 0;
  double enclosed = 0;
  double reach = 0;
  for (const Links& links : solution_.links) {
    const Element& element = solution_.tree[links.receiver];
    const std::uint32_t object = model_.triangles[element.patch].object;
    if (object < model_.backs.size() || sum(mean_radiosity(object)) <= dark_back_) continue;
    area += element.area;
    enclosed += element.area * links.enclosure();
    if (links.sources[0] != no_element)
      reach += element.area * length(solution_.tree.centre_of(links.sources[0]) -
                                     solution_.tree.centre_of(links.receiver));
  }
  // The insides of furniture and of thick walls are enclosed too, but they are narrow.
  return enclosed > 0.8 * area && area > solution_.focus_area / 4 && reach > widest_crevice * area;
}

float SolutionStats::white() const {
  std::vector<std::pair<float, float>> lit;
  // One side counts, since daylight on the outside of a room is not its light.
  const bool is_inside_out = backs_make_a_room();
  for (const bool of_backs : {is_inside_out, !is_inside_out}) {
    for (const ElementId leaf : leaves_) {
      const Element& element = solution_.tree[leaf];
      const float light = largest(solution_.reflected(model_, leaf));
      if (light > 0 && (model_.problem.patches[element.patch].layer == Layer::back) == of_backs)
        lit.emplace_back(light, element.importance());
    }
    if (!lit.empty()) break;
  }
  std::ranges::sort(lit, std::greater());
  // Faces that are buried in others are nearly black, and may be most of a model.
  if (!lit.empty() && model_.rules != scene::Rules::first) {
    const float buried = bright_among(lit) / 100;
    std::erase_if(lit, [&](const auto& leaf) { return leaf.first < buried; });
  }
  return lit.empty() ? 1 : white_over_bright * bright_among(lit);
}

double SolutionStats::remaining_error() const {
  double total = 0;
  double weights = 0;
  for (const ElementId leaf : leaves_) {
    const Illumination& illumination = solution_.illuminations[leaf];
    const auto samples = static_cast<float>(std::max(illumination.samples, samples_per_group));
    weights += solution_.tree[leaf].importance();
    total += solution_.tree[leaf].importance() * std::sqrt(illumination.variance / samples) /
             level(leaf);
  }
  return total / weights;
}

}  // namespace tessarun::radiosity

#include "common/radiosity/solution_stats.hpp"

#include "common/math/weighted_mean.hpp"

namespace tessarun::radiosity {
namespace {

constexpr float pull_of_surroundings = 0.7F;
constexpr double smallest_sizeable_object = 0.002;

}  // namespace

SolutionStats::SolutionStats(const Model& model, const Solution& solution, const Accuracy& accuracy,
                             Threads& threads)
    : model_(model),
      solution_(solution),
      accuracy_(accuracy),
      threads_(threads),
      leaves_(solution.tree.leaves()),
      objects_(model.objects.size()),
      levels_(solution.tree.size()),
      variances_(solution.tree.size()) {
  const std::vector<Row> rows = add_up_objects();
  rate_objects();
  expect_variances(rows);
}

/// Neighbours in the list of leaves are mostly of one object and material, so they are summed in
/// runs.
std::vector<SolutionStats::Row> SolutionStats::add_up_objects() {
  struct Run {
    std::uint32_t object;
    std::uint32_t material;
    Quad light;  ///< The irradiance and then 1, each times the share of the object's area.
    float importance;
  };
  const ElementTree& tree = solution_.tree;
  std::vector<Row> rows(leaves_.size());
  std::vector<Run> runs;
  threads_.collect_chunks(
      leaves_.size(), runs, [&](std::size_t index, std::size_t end, auto& found) {
        const auto kind_at = [&](std::size_t at) {
          const scene::Triangle& face = model_.triangles[tree[leaves_[at]].patch];
          return std::pair(face.object, face.material);
        };
        while (index < end) {
          const auto [object, material] = kind_at(index);
          const Rgb reflectance = model_.problem.materials[material].reflectance;
          const float emitted = sum(model_.problem.materials[material].emission);
          const auto share_per_area = static_cast<float>(1 / model_.object_areas[object]);
          Run run{object, material, {}, 0};
          for (; index < end && kind_at(index) == std::pair(run.object, run.material); ++index) {
            const ElementId leaf = leaves_[index];
            const Illumination& illumination = solution_.illuminations[leaf];
            const Rgb irradiance = illumination.irradiance;
            const float share = tree[leaf].area * share_per_area;
            run.light += Quad{irradiance.x, irradiance.y, irradiance.z, 1} * share;
            run.importance += tree[leaf].importance();
            levels_[leaf] = dot(irradiance, reflectance) + emitted;
            rows[index] = {run.object, share, illumination.variance};
          }
          found.push_back(run);
        }
      });
  for (const Run& run : runs) {
    const scene::Material& material = model_.problem.materials[run.material];
    Object& object = objects_[run.object];
    object.reflected += (rgb_of(run.light) * material.reflectance).as<double>() * material.coverage;
    object.emitted += material.emission.as<double>() * (run.light[3] * material.coverage);
    object.importance += run.importance;
  }
  return rows;
}

void SolutionStats::rate_objects() {
  const double sizeable_area = smallest_sizeable_object * solution_.focus_area;
  double lit_importance = 0;
  double logarithms = 0;
  for (std::size_t index = 0; index < objects_.size(); ++index) {
    Object& object = objects_[index];
    const double area = model_.object_areas[index];
    if (sum(object.reflected) <= 0) continue;
    object.share_per_power =
        1 / (std::max(area, sizeable_area) * sum(object.reflected + object.emitted));
    if (index < model_.backs.size()) {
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
                               (index < model_.backs.size() ? 0 : dark_back_);
  }
}

void SolutionStats::expect_variances(std::span<const Row> rows) {
  using Run = std::pair<std::uint32_t, float>;
  std::vector<Run> runs;
  threads_.collect_chunks(rows.size(), runs, [&](std::size_t index, std::size_t end, auto& found) {
    while (index < end) {
      const std::uint32_t object = rows[index].object;
      const float dark = objects_[object].darkness;
      float mean = 0;
      for (; index < end && rows[index].object == object; ++index) {
        const float level = levels_[leaves_[index]] += dark;
        const float variance = rows[index].variance / level / level;
        variances_[leaves_[index]] = variance;
        mean += variance * rows[index].share_of_object;
      }
      found.emplace_back(object, mean);
    }
  });
  std::vector<float> by_object(objects_.size());
  for (const auto& [object, mean] : runs) by_object[object] += mean;

  pull_up(solution_.tree.branches(), variances_);
  const auto mix = [&](ElementId id, float around) {
    variances_[id] += (around - variances_[id]) * pull_of_surroundings;
  };
  for (ElementId patch = 0; patch < model_.triangles.size(); ++patch)
    mix(patch, by_object[model_.triangles[patch].object]);
  for (const auto& [parent, child, share] : solution_.tree.branches()) {
    mix(child, variances_[parent]);
    mix(child + 1, variances_[parent]);
  }
}

double SolutionStats::remaining_error() const {
  if (remaining_error_) return *remaining_error_;
  const auto mean_of = [&](std::size_t begin, std::size_t end) {
    WeightedMean<double> mean;
    for (const ElementId leaf : std::span(leaves_).subspan(begin, end - begin)) {
      const Illumination& light = solution_.illuminations[leaf];
      const auto samples = static_cast<float>(std::max(light.samples, samples_per_group));
      mean.add(std::sqrt(light.variance / samples) / level(leaf),
               solution_.tree[leaf].importance());
    }
    return mean;
  };
  return remaining_error_.emplace(
      threads_.sum_chunks<WeightedMean<double>>(leaves_.size(), mean_of).value());
}

}  // namespace tessarun::radiosity

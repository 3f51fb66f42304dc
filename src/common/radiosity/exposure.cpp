#include "common/radiosity/exposure.hpp"

#include <bit>

namespace tessarun::radiosity {
namespace {

constexpr double share_that_is_bright = 0.15;
constexpr float white_over_bright = 1.8F;

/// The importance of the leaves by their light, in steps of under 1%: the upper half of its bits.
class Histogram {
 public:
  void add(float light, float importance) {
    importances_[std::bit_cast<std::uint32_t>(light) >> 16] += importance;
  }

  /// Where the bright ones begin, of those from `darkest` up; 0 if there are none.
  [[nodiscard]] float bright_among(float darkest) const {
    const std::uint32_t first = std::bit_cast<std::uint32_t>(darkest) >> 16;
    double weight = 0;
    for (std::uint32_t step = first; step < steps; ++step) weight += importances_[step];
    if (weight == 0) return 0;
    weight *= share_that_is_bright;
    std::uint32_t step = steps - 1;
    while (step > first && (weight -= importances_[step]) > 0) --step;
    return std::bit_cast<float>(step << 16 | 0x8000);
  }

 private:
  static constexpr std::uint32_t steps = 1 << 15;
  std::vector<double> importances_ = std::vector<double>(steps);
};

/// Whether the lit backs are the walls of a room, seen from within.
bool backs_make_a_room(const Model& model, const Solution& solution, const SolutionStats& stats) {
  const auto is_lit_back = [&](std::uint32_t object) {
    return object >= model.backs.size() && sum(stats.mean_radiosity(object)) > stats.dark_back();
  };
  double lit_area = 0;
  for (std::uint32_t object = 0; object < model.objects.size(); ++object)
    lit_area += is_lit_back(object) ? model.object_areas[object] : 0;
  if (lit_area <= solution.focus_area / 4) return false;

  const ElementTree& tree = solution.tree;
  const double widest_crevice = std::sqrt(solution.focus_area) / 20;
  double area = 0;
  double enclosed = 0;
  double reach = 0;
  for (const Links& links : solution.links) {
    const Element& element = tree[links.receiver];
    if (!is_lit_back(model.triangles[element.patch].object)) continue;
    area += element.area;
    enclosed += element.area * links.enclosure();
    if (links.sources[0] != no_element)
      reach +=
          element.area * length(tree.centre_of(links.sources[0]) - tree.centre_of(links.receiver));
  }
  // The insides of furniture and of thick walls are enclosed too, but they are narrow.
  return enclosed > 0.8 * area && area > solution.focus_area / 4 && reach > widest_crevice * area;
}

}  // namespace

float white_of(const Model& model, const Solution& solution, const SolutionStats& stats) {
  std::array<Histogram, 2> sides;
  for (const ElementId leaf : stats.leaves()) {
    const Element& element = solution.tree[leaf];
    const bool is_back = model.problem.patches[element.patch].layer == Layer::back;
    if (const float light = largest(solution.reflected(model, leaf)); light > 0)
      sides[is_back ? 1 : 0].add(light, element.importance());
  }
  // One side counts, since daylight on the outside of a room is not its light.
  if (backs_make_a_room(model, solution, stats)) std::swap(sides[0], sides[1]);
  for (const Histogram& side : sides) {
    const float bright = side.bright_among(0);
    // Faces that are buried in others are nearly black, and may be most of a model.
    const float buried = model.rules == scene::Rules::first ? 0 : bright / 100;
    if (bright > 0) return white_over_bright * side.bright_among(buried);
  }
  return 1;
}

}  // namespace tessarun::radiosity

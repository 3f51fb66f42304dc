// Carries one pass's change in radiosity through all further bounces.
//
// Each step is a Jacobi iteration on the unshot light: it is averaged up the element trees by area,
// and each leaf takes the mean over its links. Every few steps, a minimal-residual stride removes
// the slowest mode. It ends once little is unshot for each surface's own light, unless that is
// nearly black. Only the change is carried, so the noise of the links scales with it, and dies away
// as the passes converge.
//
// Invariant: `unshot` is the reflected light that has not yet been passed on over the links.

#include "common/radiosity/bounces.hpp"

#include <bit>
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
// After a few plain steps, what is left is mostly the slowest mode, which one long stride removes.
constexpr int steps_per_stride = 4;
constexpr float longest_stride = 200;

template <class Value>
struct Fraction {
  Value numerator{};
  Value denominator{};

  void operator+=(const Fraction& more) {
    numerator += more.numerator;
    denominator += more.denominator;
  }
};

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

Bounces::Bounces(const Model& model, const Solution& solution, float base_area, Threads& threads)
    : model_(model), threads_(threads) {
  const ElementTree& tree = solution.tree;
  std::unordered_map<std::uint64_t, std::uint32_t> clusters;
  const double cell = 2 * std::sqrt(base_area);
  gatherers_.reserve(solution.links.size());
  sources_.reserve(solution.links.size());
  for (const Links& links : solution.links) {
    const Element& element = tree[links.receiver];
    const Rgb given = model.problem.material_of(element.patch).reflectance;
    const Rgb reflectance =
        model.rules == scene::Rules::first
            ? given
            : over_links(given, element.area < base_area / 16, model.is_back(element.patch));
    const std::uint64_t key = cluster_key(tree.centre_of(links.receiver),
                                          model.problem.patches[element.patch].normal, cell);
    const std::uint32_t cluster = clusters.try_emplace(key, clusters.size()).first->second;
    gatherers_.push_back({.element = links.receiver,
                          .cluster = cluster,
                          .area = element.area,
                          .importance = element.importance(),
                          .reflectance = reflectance});
    highest_reflectance_ = std::max(highest_reflectance_, largest(reflectance));
    // One element past the last stays dark, for the rays that found nothing.
    for (ElementId& source : sources_.emplace_back(links.sources)) {
      source = std::min(source, solution.linked_elements);
    }
  }
  clusters_ = static_cast<std::uint32_t>(clusters.size());
  for (ElementId id = solution.linked_elements; id-- > 0;) {
    const ElementId child = tree.first_child(id);
    if (child == id || child >= solution.linked_elements) continue;
    parents_.push_back({id, child, tree[child].area / (tree[child].area + tree[child + 1].area)});
  }
}

Bounces::Flow Bounces::start_flow(const Solution& solution, std::vector<Rgb> change) const {
  const ElementTree& tree = solution.tree;
  std::vector<Rgb> reflected(tree.size());
  threads_.run_chunks(tree.size(), [&](std::size_t begin, std::size_t end) {
    for (auto id = static_cast<ElementId>(begin); id < end; ++id)
      reflected[id] = solution.reflected(model_, id);
  });
  pull_up(tree, reflected);
  pull_up(tree, change);
  const std::size_t count = gatherers_.size();
  Flow flow{std::vector<Quad>(count),   std::vector<Quad>(count),
            std::vector<Quad>(count),   std::vector<Quad>(count),
            std::vector(count, 1e-30F), std::vector<ShortQuad>(solution.linked_elements + 1)};
  const auto quad = [](Rgb colour) { return Quad{colour.x, colour.y, colour.z, 0}; };
  for (std::size_t index = 0; index < count; ++index) {
    flow.reflected[index] = quad(reflected[gatherers_[index].element]);
    flow.unshot[index] = quad(change[gatherers_[index].element]);
  }
  return flow;
}

bool Bounces::follow(Solution& solution, std::vector<Rgb> change, const SolutionStats* before,
                     double tolerance) const {
  const ElementTree& tree = solution.tree;
  Flow flow = start_flow(solution, std::move(change));
  if (before != nullptr) {
    spread_over_clusters(flow);
    for (std::size_t index = 0; index < gatherers_.size(); ++index)
      flow.dark[index] += before->darkness(tree[gatherers_[index].element].patch);
  }

  const double goal = tolerance * std::max(1 - highest_reflectance_, 0.01F);
  const bool is_first = model_.rules == scene::Rules::first;
  const int steps_allowed =
      is_first ? most_steps
               : std::clamp(static_cast<int>(most_visits / (gatherers_.size() + 1)),
                            fewest_steps_allowed, most_steps);
  int step = 1;
  for (; step <= steps_allowed; ++step) {
    shoot(flow);
    const Quad stride = step % steps_per_stride == 0 ? best_stride(flow) : Quad{} + 1;
    if (take_step(flow, stride) < goal) break;
  }

  std::vector<Rgb> gained(tree.size());
  for (std::size_t index = 0; index < gatherers_.size(); ++index) {
    const Quad gain = flow.gained[index];
    gained[gatherers_[index].element] = {gain[0], gain[1], gain[2]};
  }
  for (ElementId id = 0; id < tree.size(); ++id) {
    if (tree.is_leaf(id)) {
      Rgb& irradiance = solution.illuminations[id].irradiance;
      irradiance = highest_of(irradiance + gained[id], Rgb{});
    } else if (tree.first_child(id) >= solution.linked_elements) {
      gained[tree.first_child(id)] = gained[tree.first_child(id) + 1] = gained[id];
    }
  }
  return is_first ? step <= most_steps : share_gained(flow) < most_final_gain;
}

/// In the mean over the surfaces, where noise cancels.
double Bounces::share_gained(const Flow& flow) const {
  double shares = 0;
  double weights = 1e-30;
  for (std::size_t index = 0; index < gatherers_.size(); ++index) {
    const Gatherer& gatherer = gatherers_[index];
    const Quad gain = flow.gained[index];
    const Quad light = flow.reflected[index];
    const float gained = dot(Rgb{gain[0], gain[1], gain[2]}, gatherer.reflectance);
    const float level = std::abs(light[0] + light[1] + light[2]) + flow.dark[index];
    shares += gatherer.importance * std::clamp(gained / level, -1.0F, 1.0F);
    weights += gatherer.importance;
  }
  return shares / weights;
}

/// Most of a later pass's change is noise, which a few links would pass on nearly whole. So each
/// cluster keeps its total change, and shares it out by brightness; what is dark stays dark.
void Bounces::spread_over_clusters(Flow& flow) const {
  std::vector<Quad> change(clusters_);
  std::vector<Quad> power(clusters_);
  const auto midway = [&](std::size_t index) {
    const Quad value = flow.reflected[index] - flow.unshot[index] / 2;
    return value > 0 ? value : Quad{};
  };
  for (std::size_t index = 0; index < gatherers_.size(); ++index) {
    change[gatherers_[index].cluster] += flow.unshot[index] * gatherers_[index].area;
    power[gatherers_[index].cluster] += midway(index) * gatherers_[index].area;
  }
  for (std::size_t index = 0; index < gatherers_.size(); ++index) {
    const std::uint32_t cluster = gatherers_[index].cluster;
    flow.unshot[index] = midway(index) * (change[cluster] / (power[cluster] + 1e-35F));
  }
}

void Bounces::shoot(Flow& flow) const {
  using Words = std::uint32_t __attribute__((vector_size(16)));
  const auto shortened = [](Quad value) {
    return __builtin_convertvector((std::bit_cast<Words>(value) + 0x8000) >> 16, ShortQuad);
  };
  const auto widened = [](ShortQuad value) {
    return std::bit_cast<Quad>(__builtin_shufflevector(ShortQuad{}, value, 0, 4, 1, 5, 2, 6, 3, 7));
  };
  ShortQuad* const shot = flow.shot.data();
  threads_.run_chunks(gatherers_.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index)
      shot[gatherers_[index].element] = shortened(flow.unshot[index]);
  });
  for (const auto& [element, child, share] : parents_)
    shot[element] =
        shortened(widened(shot[child]) * share + widened(shot[child + 1]) * (1 - share));
  threads_.run_chunks(gatherers_.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      std::array<Quad, 2> halves{};
      for (std::uint32_t link = 0; link < samples_per_group; ++link)
        halves[link % 2] += widened(shot[sources_[index][link]]);
      flow.arriving[index] = (halves[0] + halves[1]) / float{samples_per_group};
    }
  });
}

/// For each channel, the multiple of the unshot light whose shooting leaves the least unshot.
Bounces::Quad Bounces::best_stride(const Flow& flow) const {
  const auto [along, square] = threads_.sum_chunks<Fraction<Quad>>(
      gatherers_.size(), [&](std::size_t begin, std::size_t end) {
        Fraction<Quad> sum;
        for (std::size_t index = begin; index < end; ++index) {
          const auto& [element, cluster, area, importance, reflectance] = gatherers_[index];
          const Quad unshot = flow.unshot[index];
          const Quad reflected = flow.reflected[index];
          const Quad level = (reflected > 0 ? reflected : Quad{}) + (unshot > 0 ? unshot : -unshot);
          const Quad returning =
              flow.arriving[index] * Quad{reflectance.x, reflectance.y, reflectance.z, 0};
          const Quad scale =
              1 / (level + (returning > 0 ? returning : -returning) + flow.dark[index]);
          const Quad lost = (unshot - returning) * scale;
          sum += {unshot * scale * lost * importance, lost * lost * importance};
        }
        return sum;
      });
  const Quad stride = along / (square + 1e-30F);
  return stride < 1 ? Quad{} + 1 : (stride < longest_stride ? stride : Quad{} + longest_stride);
}

/// Returns the unshot light's share of each surface's own light, as a root mean square, so that a
/// small, dim room is not lost among large, bright ones.
double Bounces::take_step(Flow& flow, Quad stride) const {
  const auto magnitude = [](Quad value) {
    return std::abs(value[0]) + std::abs(value[1]) + std::abs(value[2]);
  };
  const auto [squares, weights] = threads_.sum_chunks<Fraction<double>>(
      gatherers_.size(), [&](std::size_t begin, std::size_t end) {
        Fraction<double> sum;
        for (std::size_t index = begin; index < end; ++index) {
          const auto& [element, cluster, area, importance, reflectance] = gatherers_[index];
          const Quad gain = flow.arriving[index] * stride;
          const Quad returning = gain * Quad{reflectance.x, reflectance.y, reflectance.z, 0};
          flow.gained[index] += gain;
          flow.reflected[index] += returning;
          flow.unshot[index] = flow.unshot[index] * (1 - stride) + returning;
          const float unshot = magnitude(flow.unshot[index]);
          const float share =
              unshot / (magnitude(flow.reflected[index]) + unshot + flow.dark[index]);
          sum += {importance * share * share, importance};
        }
        return sum;
      });
  return std::sqrt(squares / weights);
}

}  // namespace tessarun::radiosity

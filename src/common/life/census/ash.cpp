// Cells more than two apart cannot affect each other in the next generation, so that distance gives
// the first clusters. Nearly all are ones that have been seen before. One that is not periodic
// alone may be a fragment, such as a spark, and is tried with more and more of its surroundings.
// Last, clusters that come within two cells of each other in some phase are joined.

#include "common/life/census/ash.hpp"

#include <cmath>
#include <utility>

#include "common/life/census/objects.hpp"

namespace tessarun::life::census {
namespace {

constexpr std::size_t most_known_cells = 2'000'000;

Behaviour behaviour_of(const Shape& cells, const RulePair& rules,
                       const std::vector<Orientation>& symmetries, int longest_period) {
  Behaviour found{.generations_tried = longest_period};
  const std::optional<Cycle> cycle = cycle_of(cells, rules, longest_period);
  if (!cycle) return found;
  found.period = cycle->period();
  found.shift = cycle->shift;
  for (const Shape& phase : cycle->phases) {
    found.envelope.insert(found.envelope.end(), phase.begin(), phase.end());
    found.populations.push_back(static_cast<std::uint32_t>(phase.size()));
  }
  if (std::ranges::count(found.populations, cells.size()) == found.period)
    found.populations.clear();
  std::ranges::sort(found.envelope);
  found.envelope.erase(std::ranges::unique(found.envelope).begin(), found.envelope.end());
  found.envelope.shrink_to_fit();
  found.reach = box_of(found.envelope);
  // Between whole periods, it is up to one shift from where its mean velocity would have it.
  found.reach.include(found.reach.shifted(-found.shift.x, -found.shift.y));
  found.objects = objects_in(*cycle, rules, symmetries);
  return found;
}

bool have_one_velocity(const Behaviour& one, const Behaviour& other) {
  return one.shift.x * other.period == other.shift.x * one.period &&
         one.shift.y * other.period == other.shift.y * one.period;
}

bool may_touch(const Cluster& one, const Cluster& other) {
  const Behaviour& first = *one.behaviour;
  const Behaviour& second = *other.behaviour;
  if (one.reach.grown(2).within(other.reach).empty() || !one.is_periodic || !other.is_periodic ||
      !have_one_velocity(first, second))
    return false;
  if (first.shift != Cell{}) return true;
  if (first.period + second.period == 2) return false;
  bool touches = false;
  for_each_near_pair(first.envelope, moved(second.envelope, other.corner - one.corner), 2, {-2, 3},
                     [&](std::size_t /*one*/, std::size_t /*other*/) { touches = true; });
  return touches;
}

/// The fragments that can be reached from the `first` in steps of `distance`, and all clusters as
/// near to them.
std::vector<std::size_t> surroundings_of(const std::vector<Cluster>& clusters, std::size_t first,
                                         Coord distance) {
  std::vector<std::size_t> found{first};
  std::vector<bool> is_found(clusters.size());
  is_found[first] = true;
  for (std::size_t next = 0; next < found.size(); ++next) {
    if (clusters[found[next]].is_periodic) continue;
    const Box near = clusters[found[next]].reach.grown(distance);
    for (std::size_t other = 0; other < clusters.size(); ++other) {
      if (is_found[other] || clusters[other].cells == nullptr ||
          near.within(clusters[other].reach).empty())
        continue;
      is_found[other] = true;
      found.push_back(other);
    }
  }
  return found;
}

void erase_taken(std::vector<Cluster>& clusters) {
  std::erase_if(clusters, [](const Cluster& cluster) { return cluster.cells == nullptr; });
}

/// When their boxes will last be within reach of each other, or 0 if they never are.
double end_of_encounter(const Cluster& one, const Cluster& other) {
  double begin = 0;
  double end = HUGE_VAL;
  const Box first = one.reach.grown(2);
  const Box second = other.reach;
  for (const auto& [axis, part] : {std::pair{&Box::x, &Cell::x}, {&Box::y, &Cell::y}}) {
    const double speed =
        static_cast<double>(one.behaviour->shift.*part) / one.behaviour->period -
        static_cast<double>(other.behaviour->shift.*part) / other.behaviour->period;
    const auto near = static_cast<double>((second.*axis).begin - (first.*axis).end);
    const auto far = static_cast<double>((second.*axis).end - (first.*axis).begin);
    if (speed == 0 && (near >= 0 || far <= 0)) return 0;
    if (speed == 0) continue;
    begin = std::max(begin, std::min(near / speed, far / speed));
    end = std::min(end, std::max(near / speed, far / speed));
  }
  return begin < end ? end : 0;
}

}  // namespace

std::size_t Separator::Hash::operator()(const Shape& shape) const {
  std::uint64_t hash = 0;
  for (const Cell cell : shape)
    hash = (hash + cell.order() + 1) * 0x9e3779b97f4a7c15 + (hash >> 40);
  return hash;
}

Cluster Separator::cluster_of(Shape& cells) {
  const Cell corner = normalise(cells);
  auto& [key, behaviour] = *known_.try_emplace(cells).first;
  if (behaviour.period == 0 && behaviour.generations_tried < longest_period_) {
    behaviour = behaviour_of(cells, rules_, symmetries_, longest_period_);
    known_cells_ += 40 + cells.size() + behaviour.envelope.size();
  }
  const bool is_periodic = behaviour.period > 0 && behaviour.period <= longest_period_;
  return {corner, &key, &behaviour, is_periodic,
          (is_periodic ? behaviour.reach : box_of(key)).shifted(corner.x, corner.y)};
}

Cluster Separator::joined(const std::vector<Cluster>& clusters,
                          const std::vector<std::size_t>& some) {
  Shape cells;
  for (const std::size_t index : some) {
    for (const Cell cell : *clusters[index].cells) cells.push_back(cell + clusters[index].corner);
  }
  std::ranges::sort(cells);
  return cluster_of(cells);
}

std::vector<Cluster> Separator::nearby_cells_in(const Shape& cells) {
  Groups groups(cells.size());
  for_each_near_pair(cells, cells, 2, {0, 3},
                     [&](std::size_t one, std::size_t other) { groups.join(one, other); });
  // Each group becomes a list, from its first cell.
  std::vector<std::size_t> successors(cells.size());
  for (std::size_t index = cells.size(); index-- > 0;) {
    const std::size_t first = groups.first_of(index);
    if (first != index) successors[index] = std::exchange(successors[first], index);
  }
  std::vector<Cluster> clusters;
  Shape members;
  for (std::size_t first = 0; first < cells.size(); ++first) {
    if (groups.first_of(first) != first) continue;
    members.assign(1, cells[first]);
    for (std::size_t next = successors[first]; next != 0; next = successors[next])
      members.push_back(cells[next]);
    clusters.push_back(cluster_of(members));
  }
  return clusters;
}

bool Separator::complete_fragments(std::vector<Cluster>& clusters, bool goes_on) {
  bool is_complete = true;
  for (std::size_t index = 0; index < clusters.size() && (goes_on || is_complete); ++index) {
    const auto is_fragment = [&] {
      return clusters[index].cells != nullptr && !clusters[index].is_periodic;
    };
    // The parts of a slow oscillator may lie far apart.
    for (Coord distance = 4; distance <= longest_period_ / 4 && is_fragment(); distance *= 2) {
      const std::vector<std::size_t> some = surroundings_of(clusters, index, distance);
      const Cluster whole = joined(clusters, some);
      if (!whole.is_periodic) continue;
      for (const std::size_t taken : some) clusters[taken].cells = nullptr;
      clusters[index] = whole;
    }
    is_complete &= !is_fragment();
  }
  erase_taken(clusters);
  return is_complete;
}

bool Separator::join_neighbours(std::vector<Cluster>& clusters) {
  std::ranges::sort(clusters, {}, [](const Cluster& cluster) {
    return std::pair(cluster.reach.y.begin, cluster.corner + cluster.cells->front());
  });
  bool has_joined = false;
  for (std::size_t one = 0; one < clusters.size(); ++one) {
    for (std::size_t other = one + 1; other < clusters.size() && clusters[one].cells != nullptr &&
                                      clusters[other].reach.y.begin < clusters[one].reach.y.end + 2;
         ++other) {
      if (clusters[other].cells == nullptr || !may_touch(clusters[one], clusters[other])) continue;
      clusters[one] = joined(clusters, {one, other});
      clusters[other].cells = nullptr;
      has_joined = true;
    }
  }
  erase_taken(clusters);
  return has_joined;
}

std::vector<Cluster> Separator::separate(const Shape& cells, int longest_period, bool goes_on) {
  if (known_cells_ > most_known_cells) {
    known_.clear();
    known_cells_ = 0;
  }
  longest_period_ = longest_period;
  std::vector<Cluster> clusters = nearby_cells_in(cells);
  for (bool has_changed = true; has_changed;)
    has_changed = (complete_fragments(clusters, goes_on) || goes_on) && join_neighbours(clusters);
  return clusters;
}

std::uint64_t time_to_next_encounter(const std::vector<Cluster>& clusters) {
  double soonest = HUGE_VAL;
  for (const Cluster& ship : clusters) {
    if (ship.behaviour->shift == Cell{}) continue;
    for (const Cluster& other : clusters) {
      if (have_one_velocity(*ship.behaviour, *other.behaviour)) continue;
      if (const double end = end_of_encounter(ship, other); end > 0)
        soonest = std::min(soonest, end);
    }
  }
  return std::isinf(soonest) ? 0 : static_cast<std::uint64_t>(std::ceil(soonest));
}

}  // namespace tessarun::life::census

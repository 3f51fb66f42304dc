// An island is a set of cells that touch, within a generation or from one to the next. Some stand
// alone, as two blocks side by side do, and others need a neighbour, as a table needs its block.
// So the islands are covered by sets that stand alone, the smallest first, with backtracking.

#include "common/life/census/objects.hpp"

#include <map>
#include <numeric>

#include "common/life/census/apgcode.hpp"

namespace tessarun::life::census {
namespace {

/// After this many sets that do not stand alone, all that is left counts as one.
constexpr int most_failures = 20'000;

std::vector<Cycle> islands_of(const Cycle& cycle) {
  std::vector<std::size_t> starts{0};
  for (const Shape& phase : cycle.phases) starts.push_back(starts.back() + phase.size());
  Groups groups(starts.back());
  for (int phase = 0; phase < cycle.period(); ++phase) {
    for (const int other : {phase, phase + 1}) {
      for_each_near_pair(cycle.phases[phase], cycle.phase(other), 1, {-1, 2},
                         [&](std::size_t one, std::size_t near) {
                           groups.join(starts[phase] + one, starts[other % cycle.period()] + near);
                         });
    }
  }
  std::map<std::size_t, Cycle> by_first;
  for (int phase = 0; phase < cycle.period(); ++phase) {
    for (std::size_t index = starts[phase]; const Cell cell : cycle.phases[phase]) {
      Cycle& island = by_first[groups.first_of(index++)];
      island.phases.resize(cycle.phases.size());
      island.shift = cycle.shift;
      island.phases[phase].push_back(cell);
    }
  }
  std::vector<Cycle> islands;
  islands.reserve(by_first.size());
  for (auto& [first, island] : by_first) islands.push_back(std::move(island));
  return islands;
}

class Cover {
 public:
  using Set = std::vector<std::size_t>;

  Cover(const Cycle& whole, const RulePair& rules) : islands_(islands_of(whole)), rules_(rules) {}

  /// The first phase of each part.
  [[nodiscard]] std::vector<Shape> parts() {
    Set all(islands_.size());
    std::iota(all.begin(), all.end(), 0);
    constexpr std::size_t most_islands = 2000;
    if (all.size() > most_islands || !covers(all)) return {phase_of(all, 0)};
    return parts_;
  }

 private:
  [[nodiscard]] Shape phase_of(const Set& set, int phase) const {
    Shape cells;
    for (const std::size_t island : set)
      std::ranges::copy(islands_[island].phase(phase), std::back_inserter(cells));
    std::ranges::sort(cells);
    return cells;
  }

  [[nodiscard]] bool stands_alone(const Set& set) {
    Shape cells = phase_of(set, 0);
    for (int phase = 1; phase <= islands_.front().period(); ++phase) {
      cells = next_generation(cells, rules_[(phase - 1) % 2]);
      if (cells == phase_of(set, phase)) continue;
      ++failures_;
      return false;
    }
    return true;
  }

  /// Adds to the parts only if it succeeds.
  bool covers(const Set& left) {
    for (std::size_t size = 1; size < left.size(); ++size) {
      // The first island is in each of the sets.
      std::vector<char> is_taken(left.size());
      std::fill_n(is_taken.begin(), size, 1);
      for (bool has_more = true; has_more && failures_ < most_failures;
           has_more = std::prev_permutation(is_taken.begin() + 1, is_taken.end())) {
        std::array<Set, 2> sets;
        for (std::size_t index = 0; index < left.size(); ++index)
          sets[is_taken[index]].push_back(left[index]);
        if (!stands_alone(sets[1]) || !covers(sets[0])) continue;
        parts_.push_back(phase_of(sets[1], 0));
        return true;
      }
    }
    if (!stands_alone(left)) return false;
    parts_.push_back(phase_of(left, 0));
    return true;
  }

  std::vector<Cycle> islands_;
  RulePair rules_;
  std::vector<Shape> parts_;
  int failures_ = 0;
};

}  // namespace

std::vector<std::string> objects_in(const Cycle& cycle, const RulePair& rules,
                                    const std::vector<Orientation>& symmetries) {
  std::vector<std::string> codes;
  for (const Shape& part : Cover(cycle, rules).parts())
    codes.push_back(
        apgcode_of(cycle_of(part, rules, cycle.period()).value_or(cycle), rules, symmetries));
  return codes;
}

}  // namespace tessarun::life::census

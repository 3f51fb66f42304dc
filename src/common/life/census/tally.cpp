#include "common/life/census/tally.hpp"

#include <bit>
#include <cmath>

#include "common/life/geometry.hpp"

namespace tessarun::life::census {
namespace {

Count value_of(Tally::Wide sum) { return Count{sum.second} << 64 | sum.first; }

void add_to(Tally::Wide& sum, Count more) {
  const Count total = value_of(sum) + more;
  sum = {static_cast<std::uint64_t>(total), static_cast<std::uint64_t>(total >> 64)};
}

template <class Item>
void keep_among_first(std::vector<Item>& items, const Item& item, std::size_t most,
                      const auto& is_before) {
  const auto place = std::ranges::lower_bound(items, item, is_before);
  if (place == items.end() ? items.size() == most : *place == item) return;
  items.insert(place, item);
  items.resize(std::min(items.size(), most));
}

bool has_lived_longer(std::pair<std::uint64_t, std::uint64_t> one,
                      std::pair<std::uint64_t, std::uint64_t> other) {
  return std::pair(other.first, one.second) < std::pair(one.first, other.second);
}

Estimate from_sums(std::uint64_t values, Count sum, Count squares) {
  if (values == 0) return {};
  // About the whole part of the mean, so that nothing cancels.
  const Count whole = sum / values;
  const auto rest = static_cast<double>(sum % values);
  const auto count = static_cast<double>(values);
  const double spread =
      static_cast<double>(squares + whole * whole * values - 2 * whole * sum) - rest * rest / count;
  return {static_cast<double>(whole) + rest / count,
          values == 1 ? 0 : std::sqrt(spread / (count - 1) / count)};
}

}  // namespace

std::uint64_t total_of(const Histogram& histogram) {
  std::uint64_t total = 0;
  for (const auto& [value, count] : histogram) total += count;
  return total;
}

Estimate estimate_of(const Histogram& histogram) {
  Count sum = 0;
  Count squares = 0;
  for (const auto& [value, count] : histogram) {
    sum += Count{value} * count;
    squares += Count{value} * value * count;
  }
  return from_sums(total_of(histogram), sum, squares);
}

std::vector<std::uint64_t> sampled_generations(std::uint64_t limit) {
  std::vector<std::uint64_t> generations;
  for (std::uint64_t next = 0; next < limit; next += std::bit_floor(next / 128 | 1))
    generations.push_back(next);
  generations.push_back(limit);
  return generations;
}

void Tally::add(const Fate& fate, std::uint64_t generation_limit) {
  ++soups;
  for (const std::string& code : fate.objects) {
    ++objects[code];
    keep_among_first(samples[code], fate.soup, samples_kept, std::less{});
  }
  if (fate.lifespan) {
    ++lifespans[*fate.lifespan];
    keep_among_first(longest, {*fate.lifespan, fate.soup}, longest_kept, has_lived_longer);
  }
  if (fate.history.empty()) return;
  const std::size_t cycle = fate.history.size() - fate.period;
  const auto population = [&](std::uint64_t generation) -> std::uint64_t {
    return fate
        .history[generation < cycle ? generation : cycle + (generation - cycle) % fate.period];
  };
  ++final_populations[population(generation_limit)];
  const std::vector<std::uint64_t> generations = sampled_generations(generation_limit);
  population_sums.resize(generations.size());
  square_sums.resize(generations.size());
  for (std::size_t sample = 0; sample < generations.size(); ++sample) {
    const Count cells = population(generations[sample]);
    add_to(population_sums[sample], cells);
    add_to(square_sums[sample], cells * cells);
  }
}

void Tally::merge(const Tally& other) {
  soups += other.soups;
  for (const auto& [code, count] : other.objects) objects[code] += count;
  for (const auto& [code, numbers] : other.samples) {
    std::vector<std::uint64_t>& own = samples[code];
    for (const std::uint64_t soup : numbers) keep_among_first(own, soup, samples_kept, std::less{});
  }
  for (const auto& [lifespan, count] : other.lifespans) lifespans[lifespan] += count;
  for (const auto& entry : other.longest)
    keep_among_first(longest, entry, longest_kept, has_lived_longer);
  for (const auto& [cells, count] : other.final_populations) final_populations[cells] += count;
  for (const auto sums : {&Tally::population_sums, &Tally::square_sums}) {
    (this->*sums).resize(std::max((this->*sums).size(), (other.*sums).size()));
    for (std::size_t sample = 0; const Wide& sum : other.*sums)
      add_to((this->*sums)[sample++], value_of(sum));
  }
}

Estimate Tally::population_at(std::size_t sample) const {
  return from_sums(soups, value_of(population_sums.at(sample)), value_of(square_sums.at(sample)));
}

}  // namespace tessarun::life::census

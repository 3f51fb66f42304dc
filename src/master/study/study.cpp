#include "master/study/study.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "common/math/random.hpp"
#include "common/text/text.hpp"

namespace tessarun::master::study {

std::string Point::values_text() const {
  std::string text;
  for (const auto& [flag, value] : values)
    text.append(text.empty() ? "" : ", ").append(flag).append("=").append(value);
  return text;
}

std::string Point::description() const {
  std::string text = counted(layout.ranks, "rank");
  if (layout.threads > 1) text += " x " + counted(layout.threads, "thread");
  if (layout.nodes() > 0) text += " on " + counted(layout.nodes(), "node");
  return values.empty() ? text : text + ", " + values_text();
}

Conditions Conditions::for_point(const Point& point) const {
  Conditions own = *this;
  for (const auto& [key, value] : point.values) {
    if (key == latency_key) own.latency_us = parse_number(value).value_or(latency_us);
    if (key == bandwidth_key) own.gigabits = parse_number(value).value_or(gigabits);
  }
  return own;
}

std::vector<Run> Study::runs_in_order() const {
  std::vector<Run> runs;
  for (int repeat = 1; repeat <= repeats; ++repeat) {
    std::vector<std::size_t> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    KeyedRandom random(seed, {static_cast<std::uint64_t>(repeat)});
    shuffle(order, random);
    for (const std::size_t index : order) runs.push_back({points[index], repeat});
  }
  return runs;
}

std::string Study::difference_from(const Study& earlier) const {
  if (command != earlier.command) return "its command is " + as_typed(earlier.command);
  if (conditions.folder != earlier.conditions.folder)
    return "it ran in " + earlier.conditions.folder;
  if (conditions.launcher != earlier.conditions.launcher)
    return "its launcher is " + earlier.conditions.launcher;
  if (warm_ups != earlier.warm_ups) return "it has " + counted(earlier.warm_ups, "warm-up");
  if (mpirun != earlier.mpirun) return "its --mpirun is " + earlier.mpirun;
  if (conditions != earlier.conditions)
    return "its binding, launcher options or simulated cluster differ";
  return {};
}

void Study::continue_from(const Study& earlier) {
  started = earlier.started;
  std::erase_if(invocations, [&](const std::string& line) {
    return std::ranges::count(earlier.invocations, line) > 0;
  });
  invocations.insert(invocations.begin(), earlier.invocations.begin(), earlier.invocations.end());
  repeats = std::max(repeats, earlier.repeats);
  is_weak |= earlier.is_weak;
  compares_results &= earlier.compares_results;
  for (const Point& point : earlier.points) {
    if (std::ranges::count(points, point.name, &Point::name) == 0) points.push_back(point);
  }
}

}  // namespace tessarun::master::study

#include "master/study/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "common/store/checksum.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/study/command.hpp"

namespace tessarun::master::study {
namespace {

constexpr int most_ranks = 100'000;
constexpr std::size_t most_points = 2000;

/// At commas, of which `\,` is none.
Words items_of(const std::string& list) {
  Words items(1);
  for (const char letter : list) {
    if (letter != ',') {
      items.back() += letter;
    } else if (items.back().ends_with('\\')) {
      items.back().back() = ',';
    } else {
      items.emplace_back();
    }
  }
  for (std::string& item : items) boost::trim(item);
  return items;
}

/// Takes a list of what the option of `make(value)` takes.
template <class Value>
Option list_of(std::vector<Value>& values, const auto& make) {
  const auto latest = std::make_shared<Value>();
  Option option = make(*latest);
  option.value_name = fmt::format("{0},{0}...", option.value_name);
  option.set = [set = option.set, latest, &values](const std::string& text) {
    for (const std::string& item : items_of(text)) {
      set(item);
      values.push_back(*latest);
    }
  };
  option.repeats = true;
  return option;
}

Option counts_option(const char* name, std::vector<int>& counts, int highest, const char* help) {
  return list_of(counts, [=](int& count) { return integer_option(name, count, 1, highest, help); });
}

Option amounts_option(const char* name, std::vector<double>& amounts, double lowest,
                      const char* help) {
  return list_of(amounts,
                 [=](double& amount) { return amount_option(name, amount, lowest, 1e6, help); });
}

/// One value goes into `condition`. With several, each point that sends messages has a copy for
/// each.
void spread_over_network(std::vector<Point>& points, std::string_view key,
                         const std::vector<double>& amounts, double& condition) {
  if (amounts.size() == 1) condition = amounts.front();
  if (amounts.size() < 2) return;
  for (const Point& point : std::exchange(points, {})) {
    if (point.layout.ranks == 1) points.push_back(point);
    for (const double amount :
         point.layout.ranks > 1 ? std::set(amounts.begin(), amounts.end()) : std::set<double>{}) {
      Point& copy = points.emplace_back(point);
      copy.values.emplace_back(key, fmt::to_string(amount));
      copy.name = fmt::format("{}x{}-{:08x}", point.layout.ranks, point.layout.threads,
                              hash_of(point.name + copy.values_text()) >> 32);
    }
  }
}

Sweep::Variation parse_variation(const std::string& text) {
  const std::size_t equals = text.find('=');
  Sweep::Variation variation{
      boost::trim_copy_if(text.substr(0, equals),
                          [](char letter) { return letter == '-' || letter == ' '; }),
      items_of(text.substr(equals + 1))};
  if (equals == std::string::npos || variation.flag.empty() ||
      std::ranges::count(variation.values, "") > 0)
    throw InputError("a flag and its values, such as schedule=static,split");
  if (is_layout_word(variation.flag) || variation.flag == "ranks-per-node")
    throw InputError("another flag; this one has a list of its own, such as --threads 1,2,4");
  return variation;
}

void require_few(std::size_t points) {
  if (points > most_points)
    throw InputError(fmt::format(
        "the study has over {} settings, which is the limit; sweep fewer values", most_points));
}

std::vector<int> or_else(const std::vector<int>& counts, int usual) {
  return counts.empty() ? std::vector{usual} : counts;
}

int within_limit(std::int64_t ranks) {
  if (ranks > most_ranks)
    throw InputError(fmt::format("{} ranks are over the limit of {}", ranks, most_ranks));
  return static_cast<int>(ranks);
}

std::vector<Layout> placements_of(const Sweep& sweep) {
  if (!sweep.ranks.empty() && !sweep.nodes.empty() && !sweep.ranks_per_node.empty())
    throw InputError(
        "give at most two of --ranks, --nodes and --ranks-per-node; they imply the third. In a "
        "[full] section, `ranks = []` drops a list");
  std::vector<Layout> layouts;
  const auto add = [&layouts](std::int64_t ranks, int per_node) {
    layouts.push_back({within_limit(ranks), 1, per_node});
    require_few(layouts.size());
  };
  const bool places = !sweep.nodes.empty() || !sweep.ranks_per_node.empty();
  for (const int per_node : or_else(sweep.ranks_per_node, places ? 1 : 0)) {
    for (const int nodes : or_else(sweep.nodes, 1)) {
      if (sweep.ranks.empty()) add(std::int64_t{nodes} * std::max(per_node, 1), per_node);
      for (const int ranks : sweep.ranks) {
        if (ranks % nodes == 0) add(ranks, sweep.nodes.empty() ? per_node : ranks / nodes);
      }
    }
  }
  if (layouts.empty())
    throw InputError("none of --ranks can be shared equally between any of --nodes");
  return layouts;
}

std::vector<Values> combinations_of(const std::vector<Sweep::Variation>& variations) {
  std::vector<Values> combinations(1);
  for (const auto& [flag, values] : variations) {
    if (std::ranges::count(variations, flag, &Sweep::Variation::flag) > 1)
      throw InputError(
          fmt::format("--vary names {} twice; give its values as one list", quoted_word(flag)));
    require_few(combinations.size() * values.size());
    for (const Values& start : std::exchange(combinations, {})) {
      for (const std::string& value : values)
        combinations.emplace_back(start).emplace_back(flag, value);
    }
  }
  return combinations;
}

/// Makes points of a command with placeholders.
class PointMaker {
 public:
  /// Notes in `study` what its points have in common.
  PointMaker(Study& study, const CommandChecker& checker) : study_(study), checker_(checker) {}

  /// `layout.threads` may be 0, for what the command says.
  [[nodiscard]] Point make(Layout layout, const Values& values) const {
    const CheckedCommand on_one_core = checker_.check(fill(study_.command, {}, values));
    if (layout.threads == 0) layout.threads = std::max(on_one_core.threads, 1);
    Point point{{}, layout, values};
    point.words =
        with_flag(fill(study_.command, layout, values), "threads", std::to_string(layout.threads));
    point.name = fmt::format(
        "{}x{}-{:08x}", layout.ranks, layout.threads,
        hash_of(fmt::format("{} {}", layout.ranks_per_node, as_typed(point.words))) >> 32);
    point.problem = checker_.check(point.words).problem;
    point.family = on_one_core.problem + " " + on_one_core.kernel;
    study_.is_weak |= point.problem != on_one_core.problem;
    study_.compares_results &= on_one_core.repeats_its_result;
    return point;
  }

  /// The same problem and kernel on one core, and otherwise with the defaults.
  [[nodiscard]] Point baseline_for(const Point& point) const {
    const std::set<std::string> tuning = checker_.check(point.words).tuning_flags;
    Values values = point.values;
    std::erase_if(values, [&](const auto& value) {
      return value.first != "kernel" && tuning.contains(value.first) &&
             !has_placeholder(study_.command, value.first);
    });
    return make({1, 1, std::min(point.layout.ranks_per_node, 1)}, values);
  }

 private:
  Study& study_;
  const CommandChecker& checker_;
};

}  // namespace

Options Sweep::declare() {
  return {
      counts_option("--ranks", ranks, most_ranks, "The ranks of each run (default: 1)"),
      counts_option("--nodes", nodes, most_ranks, "The nodes that they are spread over"),
      counts_option("--ranks-per-node", ranks_per_node, most_ranks, "With --ranks or --nodes"),
      counts_option("--threads", threads, 4096, "Threads per rank (default: the command's, or 1)"),
      {.names = "--vary",
       .value_name = "FLAG=A,B...",
       .help = "Also sweep a flag of the command, or a {FLAG} in its words; may be repeated",
       .set = [this](const std::string& text) { variations.push_back(parse_variation(text)); },
       .repeats = true},
      amounts_option("--latency", latencies, 0,
                     "Simulation: microseconds from node to node (default: 2)"),
      amounts_option("--bandwidth", bandwidths, 0.001,
                     "Simulation: Gbit/s of each node's link (default: 100)"),
      flag_option("--no-baseline", skips_baseline,
                  "Add no one-core runs; judge a run by its own summed compute time")};
}

void Sweep::spread(Study& study, const std::vector<Workload>& workloads) const {
  const std::vector<Values> combinations = combinations_of(variations);
  const std::vector<Layout> placements = placements_of(*this);
  require_few(combinations.size() * placements.size() * threads.size());
  require_few(combinations.size() * placements.size());
  const CommandChecker checker(workloads);
  const PointMaker maker(study, checker);
  std::vector<Point>& points = study.points;
  for (const Values& values : combinations) {
    for (const int thread_count : or_else(threads, 0)) {
      for (Layout layout : placements) {
        layout.threads = thread_count;
        Point point = maker.make(layout, values);
        if (std::ranges::count(points, point.name, &Point::name) == 0)
          points.push_back(std::move(point));
      }
    }
  }
  for (std::size_t index = 0; index < points.size() && !skips_baseline; ++index) {
    const auto is_baseline = [&](const Point& other) {
      return other.layout.cores() == 1 && other.family == points[index].family;
    };
    if (std::ranges::none_of(points, is_baseline))
      points.insert(points.begin() + static_cast<std::ptrdiff_t>(index),
                    maker.baseline_for(points[index]));
  }
  if (!study.conditions.is_simulated()) return;
  require_few(points.size() * latencies.size());
  spread_over_network(points, latency_key, latencies, study.conditions.latency_us);
  require_few(points.size() * bandwidths.size());
  spread_over_network(points, bandwidth_key, bandwidths, study.conditions.gigabits);
}

}  // namespace tessarun::master::study

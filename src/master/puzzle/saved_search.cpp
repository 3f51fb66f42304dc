#include "master/puzzle/saved_search.hpp"

#include <fmt/core.h>

#include "common/base/text.hpp"
#include "common/puzzle/solution_count.hpp"

namespace tessarun::master {

std::optional<double> describe_search(Unsealed& file, Outcome& outcome) {
  SavedSearch search;
  search.read(file);
  const puzzle::Plan& plan = search.problem.plan;
  const auto [width, height] = plan.puzzle.size;
  const std::string solutions = puzzle::solution_count(plan, search.findings.pictures);
  double nodes_left = 0;
  for (const puzzle::Task& task : search.tasks) nodes_left += estimated_nodes(plan, task);
  outcome.result.insert(outcome.result.end(), {{"width", width},
                                               {"height", height},
                                               {"solutions", Json::integer(solutions)},
                                               {"nodes", search.findings.nodes},
                                               {"tasks_left", search.tasks.size()}});
  outcome.summary.insert(
      outcome.summary.end(),
      {{"board", fmt::format("{}x{}", width, height)},
       {"solutions", solutions},
       {"nodes", fmt::format("{} searched, and about {} left in {}", search.findings.nodes,
                             with_si_prefix(nodes_left), counted(search.tasks.size(), "task"))}});
  const auto nodes = static_cast<double>(search.findings.nodes);
  return search.tasks.empty() ? 1 : nodes / (nodes + nodes_left + 1);
}

}  // namespace tessarun::master

#include "master/puzzle/saved_solve.hpp"

#include <fmt/core.h>

#include "common/puzzle/inventory.hpp"
#include "common/text/text.hpp"

namespace tessarun::master {
namespace {

bool is_sound(const puzzle::Plan& plan) {
  const puzzle::Size size = plan.puzzle.size;
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > puzzle::max_side)
    return false;
  const int cells = size.cells();
  const auto is_cell = [cells](int number) { return number >= 0 && number < cells; };
  return std::ssize(plan.puzzle.pieces) == cells &&
         (is_cell(plan.anchor) || plan.anchor == puzzle::Plan::no_anchor) &&
         std::ranges::all_of(plan.hints,
                             [&](const puzzle::Hint& hint) {
                               return is_cell(hint.cell) && is_cell(hint.placement.piece);
                             }) &&
         std::ranges::all_of(plan.trees, [&](const puzzle::Tree& tree) {
           return (tree.size == size || tree.size == size.transposed()) &&
                  std::ssize(tree.order) == cells && std::ranges::all_of(tree.order, is_cell) &&
                  std::ssize(tree.subtree_nodes) == cells + 1;
         });
}

bool is_sound(const puzzle::Task& task, const puzzle::Plan& plan) {
  const int cells = plan.puzzle.size.cells();
  const auto is_piece = [cells](puzzle::Placement placement) { return placement.piece < cells; };
  return task.tree < plan.trees.size() && std::ssize(task.path) <= cells &&
         std::ranges::all_of(task.path, is_piece) &&
         std::ranges::all_of(task.branches, [&](const puzzle::Branch& branch) {
           return branch.depth < cells && branch.depth <= task.path.size() &&
                  is_piece(branch.placement);
         });
}

}  // namespace

void SavedSolve::read(Unsealed& file) {
  read_stored(file, problem, findings, tasks);
  if (!is_sound(problem.plan) || !std::ranges::all_of(tasks, [this](const puzzle::Task& task) {
        return is_sound(task, problem.plan);
      })) {
    file.refuse_as_damaged();
  }
}

std::optional<double> describe_solve(Unsealed& file, Outcome& outcome) {
  SavedSolve search;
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

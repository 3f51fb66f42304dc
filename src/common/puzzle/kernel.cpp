#include "common/puzzle/kernel.hpp"

namespace tessarun::puzzle {

Kernel::Kernel(Problem problem, Isa isa) : problem_(std::move(problem)), lister_(problem_.plan) {
  const Plan& plan = problem_.plan;
  for (const Tree& tree : plan.trees) {
    searches_.push_back(plan.method == Method::tuned ? make_tuned_search(plan, tree, isa)
                                                     : make_reference_search(plan, tree));
  }
}

bool Kernel::advance(Task& task, Findings& findings, std::uint64_t budget) const {
  Search::OnPicture on_picture;
  if (problem_.solutions_to_keep > 0) {
    findings.keep = problem_.solutions_to_keep;
    on_picture = [&](const Task& picture) { lister_.list(picture, findings); };
  }
  searches_[task.tree]->advance(task, findings, budget, on_picture);
  return task.branches.empty();
}

}  // namespace tessarun::puzzle

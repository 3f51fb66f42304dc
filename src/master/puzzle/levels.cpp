#include <fmt/core.h>

#include "common/puzzle/cut.hpp"
#include "common/puzzle/planner.hpp"
#include "common/system/signals.hpp"
#include "master/puzzle/commands.hpp"
#include "master/puzzle/input.hpp"

namespace tessarun::master {
namespace {

class LevelCounter final : public Driver {
 public:
  Options declare() override { return input_.declare() + Options{puzzle_kernel_option(method_)}; }

  void prepare(const Job& /*job*/) override { input_.read(); }

  Outcome run(const Job& job) override {
    const double deadline = job.deadline();
    Ending ending = Ending::complete;
    const auto should_stop = [&] {
      if (job.now() >= deadline) ending = Ending::time_limit;
      if (stop_signal_received()) ending = Ending::signal;
      return ending != Ending::complete;
    };
    const std::vector<std::uint64_t> counts = tasks_by_level(
        make_plan(input_.puzzle, method_, job.options.seed, input_.hints), should_stop);
    Outcome outcome{.ending = ending, .table = {"level        tasks"}};
    std::vector<Json> levels;
    for (const std::uint64_t tasks : counts) {
      levels.push_back(Json::object({{"level", levels.size() + 1}, {"tasks", tasks}}));
      outcome.table.push_back(
          fmt::format("{:>5} {:>12}{}", levels.size(), tasks,
                      tasks > puzzle::max_cut_tasks ? "  too many for --cut-level" : ""));
    }
    outcome.result = {{"levels", Json::array(levels)}};
    if (ending == Ending::complete && std::ssize(counts) < input_.puzzle.size.cells()) {
      outcome.summary.emplace_back(
          "deeper", fmt::format("levels lie under more than {} nodes, and are not counted",
                                puzzle::max_cut_nodes));
    }
    return outcome;
  }

 private:
  PuzzleInput input_;
  puzzle::Method method_ = puzzle::Method::tuned;
};

}  // namespace

std::unique_ptr<Driver> make_level_counter() { return std::make_unique<LevelCounter>(); }

}  // namespace tessarun::master

#include <fmt/core.h>

#include <numeric>

#include "common/puzzle/estimator.hpp"
#include "common/puzzle/piece_file.hpp"
#include "common/puzzle/planner.hpp"
#include "common/text/text.hpp"
#include "master/farm/farm.hpp"
#include "master/farm/figures.hpp"
#include "master/puzzle/commands.hpp"
#include "master/puzzle/input.hpp"

namespace tessarun::master {
namespace {

void report(const std::string& name, const puzzle::Interval& interval, Outcome& outcome) {
  const auto [value, low, high] = interval;
  if (std::isinf(high)) {
    outcome.result.insert(outcome.result.end(),
                          {{name, value}, {name + "_interval", Json::array({low, Json()})}});
    outcome.summary.emplace_back(name, fmt::format("over {:.3g}", value));
    return;
  }
  outcome.result.insert(outcome.result.end(),
                        {{name, value}, {name + "_interval", Json::array({low, high})}});
  outcome.summary.emplace_back(
      name, value > 0
                ? fmt::format("{:.3g}, and with 95% confidence {:.3g} to {:.3g}", value, low, high)
            : high > 0 ? fmt::format("none in the sample, so probably under {:.2g}", high)
                       : "none in the sample");
}

class PuzzleEstimator final : public Driver {
 public:
  Options declare() override {
    return input_.declare() +
           Options{puzzle_kernel_option(method_),
                   integer_option("--cores", cores_, 1, 100'000'000,
                                  "Also predict the time on this many (default: 1024)"),
                   integer_option("--trials", trials_, 2, 1'000'000,
                                  "Independent samples; more narrow the intervals (default: 32)")};
  }

  void prepare(const Job& job) override {
    input_.read();
    if (const auto obstacle = puzzle::evident_obstacle(input_.puzzle))
      job.log.warn("a solve would end at once: " + *obstacle);
    const mpi::Phase phase = job.phase("plan");
    problem_ = {puzzle::make_plan(input_.puzzle, method_, job.options.seed, input_.hints),
                job.options.seed};
    planning_seconds_ = job.compute_seconds();
  }

  Outcome run(const Job& job) override {
    std::vector<std::uint64_t> trials(trials_);
    std::iota(trials.begin(), trials.end(), 0);
    Farm<puzzle::Estimator> farm(job.context, problem_, {.tasks_per_message = 1});
    const auto done = farm.run(trials, {.deadline = job.deadline()});
    Outcome outcome{.ending = done.ending};
    if (done.result.size() >= 2)
      report_estimate(puzzle::estimate_from(problem_.plan, done.result), job.context.crew.workers(),
                      outcome);
    outcome.work.emplace_back("trials", done.result.size());
    add_farm_figures(outcome, farm.stats(), job.context.crew);
    return outcome;
  }

 private:
  void report_estimate(const puzzle::Estimate& estimate, int workers, Outcome& outcome) const {
    report("nodes", estimate.nodes, outcome);
    report("solutions", estimate.solutions, outcome);
    outcome.result.emplace_back("solutions_method", estimate.is_by_formula ? "formula" : "sample");
    if (estimate.is_by_formula)
      outcome.summary.back().second = fmt::format(
          "none in the sample; Owen and McGavin's formula expects {:.3g}, besides any board that "
          "it was cut from",
          estimate.solutions.value);
    const auto seconds_on = [&](int cores) {
      return planning_seconds_ + estimate.nodes.value / estimate.nodes_per_second / cores;
    };
    outcome.seconds = {{"predicted", seconds_on(workers)},
                       {"predicted_on_one_core", seconds_on(1)},
                       {"predicted_on_cores", seconds_on(cores_)}};
    outcome.work.insert(outcome.work.end(),
                        {{"nodes_per_second", estimate.nodes_per_second}, {"cores", cores_}});
    outcome.summary.emplace_back(
        "speed", with_si_prefix(estimate.nodes_per_second) + " nodes a second for each thread");
    outcome.summary.emplace_back(
        "a solve",
        fmt::format("about {} on {}, or at best {} on {} cores", duration_text(seconds_on(workers)),
                    counted(workers, "thread"), duration_text(seconds_on(cores_)), cores_));
  }

  PuzzleInput input_;
  puzzle::Method method_ = puzzle::Method::tuned;
  int cores_ = 1024;
  int trials_ = 32;
  puzzle::Estimator::Problem problem_;

  double planning_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Driver> make_puzzle_estimator() { return std::make_unique<PuzzleEstimator>(); }

}  // namespace tessarun::master

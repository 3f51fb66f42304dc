#include <fmt/core.h>

#include <optional>

#include "common/io/files.hpp"
#include "common/puzzle/boards/output.hpp"
#include "common/puzzle/cut.hpp"
#include "common/puzzle/inventory.hpp"
#include "common/puzzle/piece_file.hpp"
#include "common/puzzle/planner.hpp"
#include "common/puzzle/promising.hpp"
#include "common/store/checksum.hpp"
#include "common/system/signals.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/farm/figures.hpp"
#include "master/puzzle/commands.hpp"
#include "master/puzzle/input.hpp"
#include "master/puzzle/saved_solve.hpp"
#include "master/released/inputs.hpp"
#include "master/resume/farm_round.hpp"

namespace tessarun::master {
namespace {

constexpr std::uint64_t default_max_solutions = 1'000'000;
constexpr int promising_tasks_per_message = 16;

/// Splitting evens out a few large tasks. The other schedules have only numbers to do it with.
std::uint64_t tasks_per_worker(Schedule schedule) { return schedule == Schedule::split ? 2 : 200; }

puzzle::Part parse_part(const std::string& text) {
  constexpr std::uint64_t most_parts = 100'000;
  const std::size_t slash = text.find('/');
  const auto count = integer_within(text.substr(slash + 1), 1, most_parts);
  const auto number = integer_within(text.substr(0, slash), 1, count.value_or(0));
  if (slash == std::string::npos || !count || !number)
    throw InputError(fmt::format("I/N, with I from 1 to N, and N up to {}", most_parts));
  return {*number, *count};
}

class PuzzleSolver final : public ResumableDriver {
 public:
  Options declare() override {
    const Options options{
        flag_option("--any", wants_any_,
                    "Stop at the first solution that any rank finds, and show it"),
        {"--part", "I/N", "Search only the Ith of N fixed parts, whose counts add up",
         Option::Role::value, [this](const std::string& text) { part_ = parse_part(text); }},
        output_option("-o,--solutions", solutions_file_,
                      "List the solutions in order, as JSON lines", {".jsonl"}),
        integer_option("--max-solutions", max_solutions_, 1, 1'000'000'000'000,
                       "List only the N smallest, which bounds the memory (default: 1000000)"),
        output_option("--picture", picture_file_, "Draw the smallest solution as SVG", {".svg"}),
        puzzle_kernel_option(method_),
        tuning(
            integer_option("--cut-level", cut_level_, 1, puzzle::max_cells,
                           "Pieces placed in each first task (default: chosen for the workers)"))};
    return input_.declare() + options + farm_options_.declare();
  }

  [[nodiscard]] MasterRole master_role() const override {
    return farm_options_.dedicated_master ? MasterRole::dedicated : MasterRole::scheduler;
  }

  [[nodiscard]] bool repeats_its_result() const override { return !wants_any_; }

  void prepare(const Job& job) override {
    if (part_ && cut_level_ > 0)
      throw InputError("--part makes its own cut; leave out --cut-level");
    input_.read();
    const puzzle::Puzzle& puzzle = input_.puzzle;
    obstacle_ = puzzle::evident_obstacle(puzzle);
    std::uint64_t keep = wants_any_ || !picture_file_.empty() ? 1 : 0;
    if (wants_any_) max_solutions_ = 1;
    if (!solutions_file_.empty()) keep = max_solutions_;
    const auto identity = [&] {
      return input_.identity()
          .add("--kernel", method_ == puzzle::Method::tuned ? "tuned" : "reference")
          .add("--part", part_ ? fmt::format("{}/{}", part_->number, part_->count) : "not given")
          .add("--any", wants_any_)
          .add("the number to keep for --solutions, --max-solutions and --picture", keep);
    };
    const auto released_inputs = [&] {
      return released::solve_inputs(puzzle, input_.hints, method_, keep, part_, wants_any_);
    };
    if (Unsealed* const saved = open_checkpoint(job, {.format = solve_checkpoint_format,
                                                      .identity = identity,
                                                      .released_inputs = released_inputs})) {
      SavedSolve earlier;
      earlier.read(*saved);
      problem_ = std::move(earlier.problem);
      search_.result = std::move(earlier.findings);
      search_.tasks = std::move(earlier.tasks);
      nodes_before_ = search_.result.nodes;
      return;
    }
    problem_.solutions_to_keep = keep;
    job.log.info(fmt::format("{}x{} board", puzzle.size.width, puzzle.size.height));
    // Such a cut may have to be refused, so it cannot wait for the other ranks' help.
    if (cut_level_ == 0) return;
    const mpi::Phase phase = job.phase("plan");
    begin_search(job, puzzle::make_plan(puzzle, method_, job.options.seed, input_.hints));
  }

  Outcome run(const Job& job) override {
    plan_on_all_ranks(job);
    // Large grants would start most workers far down the order of promise.
    if (follows_promise() && farm_options_.policy.tasks_per_message == 0)
      farm_options_.policy.tasks_per_message = promising_tasks_per_message;
    Farm<puzzle::Kernel> farm(job.context, problem_, farm_options_.policy);
    const auto progress = [&]() -> Progress::Reading {
      const puzzle::Findings& found = search_.found();
      return {.unit = "nodes",
              .done = static_cast<double>(found.nodes),
              .remaining = search_.remaining_weight(),
              .note = "solutions so far: " + puzzle::solution_count(plan(), found.pictures)};
    };
    Outcome outcome = run_rounds(
        job, {.is_finished = [&] { return search_.tasks.empty(); },
              .take_round = [&](RoundLoop& loop) { return search(farm, loop); },
              .write =
                  [&](std::streambuf& file) {
                    SavedSolve::write(file, problem_, search_.found(), search_.remaining());
                  },
              .progress = progress});
    describe_result(outcome);
    if (outcome.ending == Ending::complete) write_outputs(job, outcome);
    describe_work(job, outcome);
    add_farm_figures(outcome, farm.stats(), job.context.crew);
    return outcome;
  }

 private:
  [[nodiscard]] const puzzle::Plan& plan() const { return problem_.plan; }

  [[nodiscard]] bool follows_promise() const {
    return wants_any_ && !part_ && cut_level_ == 0 && method_ == puzzle::Method::tuned &&
           farm_options_.policy.schedule == Schedule::split;
  }

  /// The same for all parts that belong together.
  [[nodiscard]] std::string partition(const puzzle::Part& part) const {
    Bytes bytes = stored_bytes(plan().puzzle) +
                  stored_bytes(plan().hints, plan().method, plan().anchor, part.count);
    for (const puzzle::Tree& tree : plan().trees) bytes += stored_bytes(tree.order, tree.turns);
    return fmt::format("{:016x}", hash_of(bytes));
  }

  /// Collective, whether or not there is a plan already.
  void plan_on_all_ranks(const Job& job) {
    const mpi::Phase phase = job.phase("plan");
    Farm<puzzle::Planner> farm(job.context,
                               {input_.puzzle, method_, part_ ? 1 : job.options.seed, input_.hints},
                               {.schedule = Schedule::on_demand});
    if (!plan().trees.empty()) return;
    auto sampled = farm.run(farm.kernel()->tasks());
    begin_search(job, farm.kernel()->best_plan(std::move(sampled.result), sampled.remaining));
  }

  void begin_search(const Job& job, puzzle::Plan chosen) {
    problem_.plan = std::move(chosen);
    if (obstacle_) return;
    if (follows_promise()) {
      job.log.info(fmt::format("about {} nodes, the most promising first",
                               with_si_prefix(plan().estimated_nodes())));
      search_.tasks = puzzle::promising_tasks(plan());
      return;
    }
    const std::uint64_t wanted =
        tasks_per_worker(farm_options_.policy.schedule) * job.context.crew.workers();
    puzzle::Cut cut;
    if (part_) {
      cut = puzzle::part_of(plan(), *part_);
    } else {
      cut = cut_level_ > 0 ? puzzle::cut_at(plan(), cut_level_) : puzzle::cut_into(plan(), wanted);
    }
    job.log.info(
        fmt::format("about {} nodes, {} at cut level {}",
                    with_si_prefix(plan().estimated_nodes() /
                                   static_cast<double>(part_.value_or(puzzle::Part{}).count)),
                    counted(cut.tasks.size(), "task"), cut.level));
    search_.tasks = std::move(cut.tasks);
    search_.result.nodes = cut.nodes_above;
  }

  Ending search(Farm<puzzle::Kernel>& farm, RoundLoop& loop) {
    const auto wants_more = [this](const puzzle::Findings& found) {
      return !wants_any_ || found.listed.empty();
    };
    const Ending ending = search_.run(
        farm, loop, {.watch = [&](const auto& now) { return wants_more(now.result()); }});
    if (wants_more(search_.result)) return ending;
    search_.tasks.clear();
    return Ending::complete;
  }

  [[nodiscard]] std::string solutions() const {
    if (wants_any_) return search_.result.listed.empty() ? "0" : "1";
    return puzzle::solution_count(plan(), search_.result.pictures);
  }

  void describe_result(Outcome& outcome) const {
    outcome.result = {{"solutions", Json::integer(solutions())}};
    outcome.summary = {
        {"solutions", solutions() + (stopped_early(outcome.ending) ? " so far" : "")}};
    if (wants_any_ && !search_.result.listed.empty()) {
      outcome.summary = {{"solutions", "at least 1"}};
      report_board(std::ranges::min(search_.result.listed).board(plan().puzzle.size), outcome);
    }
    if (part_) {
      outcome.result.insert(
          outcome.result.end(),
          {{"part", part_->number}, {"parts", part_->count}, {"partition", partition(*part_)}});
      outcome.summary.emplace_back("part", fmt::format("{} of {}, in partition {}", part_->number,
                                                       part_->count, partition(*part_)));
    }
    if (obstacle_) {
      outcome.result.emplace_back("reason", *obstacle_);
      outcome.summary.emplace_back("reason", *obstacle_);
    }
  }

  void describe_work(const Job& job, Outcome& outcome) const {
    const std::uint64_t nodes = search_.result.nodes - nodes_before_;
    const double rate = static_cast<double>(nodes) / std::max(job.compute_seconds(), 1e-9);
    outcome.work.emplace_back("nodes", nodes);
    outcome.summary.emplace_back("nodes",
                                 fmt::format("{}, at {} a second", nodes, with_si_prefix(rate)));
  }

  void write_outputs(const Job& job, Outcome& outcome) {
    const puzzle::Size size = plan().puzzle.size;
    std::vector<puzzle::Solution>& listed = search_.result.listed;
    if (!listed.empty()) {
      write_picture(picture_file_, std::ranges::min(listed).board(size), outcome);
    } else if (!picture_file_.empty()) {
      job.log.warn(fmt::format("there is no solution to draw in {}", picture_file_.string()));
      // An earlier one would pass for this run's.
      if (is_regular_file(picture_file_)) outcome.try_to_write([&] { remove(picture_file_); });
    }
    if (solutions_file_.empty()) return;
    outcome.try_to_write([&] {
      OutputFile file(solutions_file_);
      const std::uint64_t lines = puzzle::Lister(plan()).expand(
          std::move(listed), max_solutions_, [&](const puzzle::Solution& solution) {
            file.write(puzzle::json_line(solution.board(size)));
            return !stop_signal_received();
          });
      if (stop_signal_received()) {
        outcome.ending = Ending::signal;
        return;
      }
      file.commit();
      outcome.work.emplace_back("solutions_listed", lines);
      outcome.summary.emplace_back("listed",
                                   fmt::format("{} in {}", lines, solutions_file_.string()));
      if (max_solutions_ == default_max_solutions && std::to_string(lines) != solutions()) {
        job.log.warn(
            fmt::format("only the {} smallest solutions are listed; --max-solutions N "
                        "changes that",
                        lines));
      }
    });
  }

  PuzzleInput input_;
  bool wants_any_ = false;
  std::optional<puzzle::Part> part_;
  std::filesystem::path solutions_file_;
  std::uint64_t max_solutions_ = default_max_solutions;
  std::filesystem::path picture_file_;
  puzzle::Method method_ = puzzle::Method::tuned;
  int cut_level_ = 0;
  FarmOptions farm_options_;

  std::optional<std::string> obstacle_;
  puzzle::Problem problem_;
  FarmRound<puzzle::Kernel> search_;
  std::uint64_t nodes_before_ = 0;
};

}  // namespace

std::unique_ptr<Driver> make_puzzle_solver() { return std::make_unique<PuzzleSolver>(); }

}  // namespace tessarun::master

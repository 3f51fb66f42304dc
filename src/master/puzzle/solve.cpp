#include "master/puzzle/solve.hpp"

#include <fmt/core.h>

#include <optional>

#include "common/base/files.hpp"
#include "common/base/signals.hpp"
#include "common/base/text.hpp"
#include "common/puzzle/board_output.hpp"
#include "common/puzzle/cut.hpp"
#include "common/puzzle/obstacles.hpp"
#include "common/puzzle/piece_file.hpp"
#include "common/puzzle/planner.hpp"
#include "common/puzzle/solution_count.hpp"
#include "master/checkpoint.hpp"
#include "master/farm/farm.hpp"
#include "master/farm/figures.hpp"
#include "master/progress.hpp"
#include "master/puzzle/saved_search.hpp"

namespace tessarun::master {
namespace {

using PuzzleFarm = Farm<puzzle::Kernel>;

constexpr std::uint64_t default_max_solutions = 1'000'000;

/// Splitting evens out a few large tasks. The other schedules have only numbers to do it with.
std::uint64_t tasks_per_worker(Schedule schedule) { return schedule == Schedule::split ? 2 : 200; }

class PuzzleSolver final : public Driver {
 public:
  Options declare() override {
    Options options{
        required(input_option("file", file_,
                              "The pieces: an optional `W H` line, then four colours a line")),
        {"--size", "WxH", "The board, for a file without `W H` (default: what the pieces imply)",
         Option::Role::value,
         [this](const std::string& text) {
           const auto [width, height] = parse_size(text, 1, puzzle::max_side);
           size_ = {static_cast<int>(width), static_cast<int>(height)};
         }},
        output_option("--solutions", solutions_file_, "List the solutions in order, as JSON lines",
                      {".jsonl"}),
        integer_option("--max-solutions", max_solutions_, 1, 1'000'000'000'000,
                       "List only the N smallest, which bounds the memory (default: 1000000)"),
        output_option("--picture", picture_file_, "Draw the smallest solution as SVG", {".svg"}),
        choice_option("--kernel", method_,
                      {{"tuned", puzzle::Method::tuned}, {"reference", puzzle::Method::reference}},
                      "The batched search (default), or plain backtracking"),
        integer_option("--cut-level", cut_level_, 1, puzzle::max_cells,
                       "Pieces placed in each first task (default: chosen for the workers)")};
    return options + farm_options_.declare();
  }

  [[nodiscard]] MasterRole master_role() const override {
    return farm_options_.dedicated_master ? MasterRole::dedicated : MasterRole::scheduler;
  }

  void prepare(const Job& job) override {
    const puzzle::Puzzle puzzle = puzzle::read_piece_file(file_, size_);
    obstacle_ = puzzle::evident_obstacle(puzzle);
    const std::uint64_t keep =
        solutions_file_.empty() ? std::uint64_t{picture_file_.empty() ? 0U : 1U} : max_solutions_;
    checkpoint_.emplace(job, puzzle_checkpoint_format,
                        to_bytes(puzzle) + to_bytes(method_) + to_bytes(keep));
    auto saved = checkpoint_->load("pieces, --kernel, --solutions, --max-solutions and --picture");

    start_time_ = job.now();
    resumed_ = saved.has_value();
    if (saved) {
      search_.read(*saved);
      nodes_before_ = search_.findings.nodes;
      job.log.info(fmt::format("resuming from {}, with {} left", job.options.checkpoint.string(),
                               counted(search_.tasks.size(), "task")));
    } else {
      search_.problem = {puzzle::make_plan(puzzle, method_, job.options.seed), keep};
      job.log.info(fmt::format("{}x{} board", puzzle.size.width, puzzle.size.height));
      if (!obstacle_) cut_first_tasks(job);
    }
  }

  Outcome run(const Job& job) override {
    Outcome outcome;
    outcome.resumed = resumed_;
    const FarmStats stats = search(job, outcome);
    outcome.try_to_write([&] {
      checkpoint_->save([&](std::streambuf& file) {
        SavedSearch::write(file, search_.problem, search_.findings, search_.tasks);
      });
    });
    describe_result(outcome);
    if (outcome.ending == Ending::complete) write_outputs(job, outcome);
    describe_work(outcome);
    add_farm_figures(outcome, stats, job.context.crew);
    return outcome;
  }

 private:
  [[nodiscard]] const puzzle::Plan& plan() const { return search_.problem.plan; }

  void cut_first_tasks(const Job& job) {
    const std::uint64_t wanted =
        tasks_per_worker(farm_options_.policy.schedule) * job.context.crew.workers();
    puzzle::Cut cut =
        cut_level_ > 0 ? puzzle::cut_at(plan(), cut_level_) : puzzle::cut_into(plan(), wanted);
    job.log.info(fmt::format("about {} nodes, {} at cut level {}",
                             with_si_prefix(plan().estimated_nodes()),
                             counted(cut.tasks.size(), "task"), cut.level));
    search_.tasks = std::move(cut.tasks);
    search_.findings.nodes = cut.nodes_above;
  }

  FarmStats search(const Job& job, Outcome& outcome) {
    Progress progress(job, "nodes", static_cast<double>(search_.findings.nodes));
    const auto watch = [&](const PuzzleFarm::Snapshot& now) {
      if (progress.is_due()) {
        progress.show(static_cast<double>(now.result().nodes), now.remaining_weight(),
                      "solutions so far: " + puzzle::solution_count(plan(), now.result().pictures));
      }
      checkpoint_->save_if_due([&](std::streambuf& file) {
        SavedSearch::write(file, search_.problem, now.result(), now.remaining());
      });
      return true;
    };
    PuzzleFarm farm(job.context, search_.problem, farm_options_.policy);
    auto [ending, findings, remaining] =
        farm.run(std::move(search_.tasks), {.start = std::move(search_.findings),
                                            .deadline = job.deadline(start_time_),
                                            .watch = watch});
    outcome.ending = ending;
    outcome.compute_seconds = job.now() - start_time_;
    search_.findings = std::move(findings);
    search_.tasks = std::move(remaining);
    return farm.stats();
  }

  [[nodiscard]] std::string solutions() const {
    return puzzle::solution_count(plan(), search_.findings.pictures);
  }

  void describe_result(Outcome& outcome) const {
    outcome.result = {{"solutions", Json::integer(solutions())}};
    outcome.summary = {
        {"solutions", solutions() + (stopped_early(outcome.ending) ? " so far" : "")}};
    if (obstacle_) {
      outcome.result.emplace_back("reason", *obstacle_);
      outcome.summary.emplace_back("reason", *obstacle_);
    }
  }

  void describe_work(Outcome& outcome) const {
    const std::uint64_t nodes = search_.findings.nodes - nodes_before_;
    const double rate = static_cast<double>(nodes) / std::max(outcome.compute_seconds, 1e-9);
    outcome.work.emplace_back("nodes", nodes);
    outcome.summary.emplace_back("nodes",
                                 fmt::format("{}, at {} a second", nodes, with_si_prefix(rate)));
  }

  void write_outputs(const Job& job, Outcome& outcome) {
    const puzzle::Size size = plan().puzzle.size;
    std::vector<puzzle::Solution>& listed = search_.findings.listed;
    if (!picture_file_.empty() && listed.empty()) {
      job.log.warn(fmt::format("there is no solution to draw in {}", picture_file_.string()));
    } else {
      outcome.write_output("picture", picture_file_, [&] {
        write_file(picture_file_, puzzle::svg_picture(std::ranges::min(listed), size));
      });
    }
    if (solutions_file_.empty()) return;
    outcome.try_to_write([&] {
      OutputFile file(solutions_file_);
      const std::uint64_t lines = puzzle::Lister(plan()).expand(
          std::move(listed), max_solutions_, [&](const puzzle::Solution& solution) {
            file.write(puzzle::json_line(solution, size));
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

  std::filesystem::path file_;
  std::optional<puzzle::Size> size_;
  std::filesystem::path solutions_file_;
  std::uint64_t max_solutions_ = default_max_solutions;
  std::filesystem::path picture_file_;
  puzzle::Method method_ = puzzle::Method::tuned;
  int cut_level_ = 0;
  FarmOptions farm_options_;

  std::optional<std::string> obstacle_;
  std::optional<Checkpoint> checkpoint_;
  SavedSearch search_;
  bool resumed_ = false;
  std::uint64_t nodes_before_ = 0;
  double start_time_ = 0;
};

}  // namespace

std::unique_ptr<Driver> make_puzzle_solver() { return std::make_unique<PuzzleSolver>(); }

}  // namespace tessarun::master

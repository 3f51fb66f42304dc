#include <fmt/core.h>

#include "common/io/files.hpp"
#include "common/puzzle/boards/output.hpp"
#include "common/puzzle/boards/verdict.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/farm/farm.hpp"
#include "master/farm/figures.hpp"
#include "master/puzzle/commands.hpp"
#include "master/puzzle/input.hpp"
#include "master/puzzle/saved_search.hpp"
#include "master/resume/checkpoint.hpp"

namespace tessarun::master {
namespace {

using puzzle::heuristic::HeuristicSearch;

class PuzzleSearcher final : public Driver {
 public:
  Options declare() override {
    return input_.declare() +
           Options{
               output_option("-o,--output", output_,
                             "The best board, as a JSON line; a board that is there already is the "
                             "one to beat",
                             {".jsonl"}),
               output_option("--picture", picture_file_, "Draw the best board as SVG", {".svg"}),
               integer_option("--target", target_, 1, 2UL * puzzle::max_cells,
                              "Stop at this many matched edges (default: all)")};
  }

  [[nodiscard]] bool repeats_its_result() const override { return false; }

  void prepare(const Job& job) override {
    input_.read();
    target_ = std::min(target_, puzzle::Board{input_.puzzle.size}.edges());
    checkpoint_ = std::make_unique<Checkpoint>(job, search_checkpoint_format,
                                               to_bytes(input_.puzzle) + to_bytes(input_.hints));
    if (auto file = checkpoint_->load("pieces and hints")) before_ = read_search(*file);
    if (!output_.empty() && !std::filesystem::is_other(output_)) output_lock_.emplace(output_);
    if (std::filesystem::is_regular_file(output_) && std::filesystem::file_size(output_) > 0)
      take_earlier_output();
    if (before_.score >= 0)
      job.log.info(fmt::format("resuming from a board of {} matched edges", before_.score));
    if (!job.options.time_limit_seconds)
      job.log.info("without --time-limit, this runs until a solution or Ctrl-C");
  }

  Outcome run(const Job& job) override {
    // What earlier runs did goes into the seed, so that this one makes other attempts.
    const std::uint64_t seed =
        KeyedRandom(job.options.seed, {before_.attempts, hash_of(to_bytes(before_.best))}).next();
    Farm<HeuristicSearch> farm(job.context, {input_.puzzle, input_.hints, seed},
                               {.schedule = Schedule::fixed_blocks});
    std::vector<HeuristicSearch::Task> tasks;
    while (std::ssize(tasks) < job.context.crew.workers() && before_.score < target_)
      tasks.push_back({tasks.size(), 0, before_.score});

    Outcome outcome{.resumed = before_.score >= 0};
    const double start = job.now();
    int announced = before_.score;
    const auto watch = [&](const Farm<HeuristicSearch>::Snapshot& now) {
      const HeuristicSearch::Result& found = now.result();
      checkpoint_->save_if_due([&](std::streambuf& file) { write_archive(file, found); });
      if (found.score > std::exchange(announced, found.score)) {
        job.log.info(fmt::format("{} of {} edges after {}", found.score, found.best.edges(),
                                 duration_text(job.now() - start)));
        Outcome saving;
        save(found, saving);
        for (const std::string& failure : saving.failures) job.log.warn(failure);
      }
      return found.score < target_;
    };
    const auto done = farm.run(std::move(tasks),
                               {.start = before_, .deadline = job.deadline(start), .watch = watch});
    outcome.compute_seconds = job.now() - start;
    // The time limit is this search's proper end.
    if (done.ending == Ending::signal || done.result.score < 0) outcome.ending = done.ending;
    add_farm_figures(outcome, farm.stats(), job.context.crew);
    report(done.result, outcome);
    return outcome;
  }

 private:
  void take_earlier_output() {
    read_boards(output_, input_.piece_list(), [this, boards = 0](puzzle::Board board) mutable {
      const puzzle::Verdict verdict = judge(board, input_.puzzle, input_.hints);
      if (++boards > 1 || !verdict.faults.empty()) {
        throw InputError(output_,
                         "this holds something else than one board of these pieces and hints; name "
                         "another file");
      }
      HeuristicSearch::merge(before_, {verdict.matched_edges, std::move(board)});
      return true;
    });
  }

  void save(const HeuristicSearch::Result& found, Outcome& outcome) {
    outcome.try_to_write(
        [&] { checkpoint_->save([&](std::streambuf& file) { write_archive(file, found); }); });
    outcome.write_output("board", output_, [&] { write_file(output_, json_line(found.best)); });
    write_picture(picture_file_, found.best, outcome);
  }

  void report(const HeuristicSearch::Result& found, Outcome& outcome) {
    const std::uint64_t nodes = found.nodes - before_.nodes;
    outcome.work.insert(outcome.work.begin(),
                        {{"nodes", nodes}, {"attempts", found.attempts - before_.attempts}});
    outcome.summary.clear();  // Its tasks never end, so their figures say nothing.
    if (found.score < 0) return;
    outcome.result = {{"matched_edges", found.score}, {"edges", found.best.edges()}};
    outcome.summary.emplace_back("score",
                                 fmt::format("{} of {} edges", found.score, found.best.edges()));
    outcome.summary.emplace_back(
        "nodes",
        fmt::format("{} in {}", nodes, counted(found.attempts - before_.attempts, "attempt")));
    report_board(found.best, outcome);
    save(found, outcome);
  }

  PuzzleInput input_;
  std::filesystem::path output_;
  std::optional<FileLock> output_lock_;  ///< Or another search could put a worse board there.
  std::filesystem::path picture_file_;
  int target_ = INT32_MAX;
  std::unique_ptr<Checkpoint> checkpoint_;
  HeuristicSearch::Result before_;
};

}  // namespace

std::unique_ptr<Driver> make_puzzle_searcher() { return std::make_unique<PuzzleSearcher>(); }

}  // namespace tessarun::master

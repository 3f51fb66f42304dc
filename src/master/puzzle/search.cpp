#include <fmt/core.h>

#include "common/io/files.hpp"
#include "common/puzzle/boards/output.hpp"
#include "common/puzzle/boards/verdict.hpp"
#include "common/puzzle/layouts.hpp"
#include "common/store/checksum.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/farm/figures.hpp"
#include "master/puzzle/commands.hpp"
#include "master/puzzle/input.hpp"
#include "master/puzzle/saved_search.hpp"
#include "master/released/inputs.hpp"
#include "master/resume/farm_round.hpp"

namespace tessarun::master {
namespace {

using puzzle::heuristic::HeuristicSearch;

class PuzzleSearcher final : public ResumableDriver {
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
    Unsealed* const saved = open_checkpoint(
        job,
        {.format = search_checkpoint_format,
         .identity = [&] { return input_.identity(); },
         .released_inputs = [&] { return released::search_inputs(input_.puzzle, input_.hints); }});
    if (saved != nullptr) before_ = read_search(*saved);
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
        KeyedRandom(job.options.seed, {before_.attempts, hash_of(stored_bytes(before_.best))})
            .next();
    Farm<HeuristicSearch> farm(job.context, {input_.puzzle, input_.hints, seed},
                               {.schedule = Schedule::fixed_blocks});
    FarmRound<HeuristicSearch> search;
    search.result = before_;
    while (std::ssize(search.tasks) < job.context.crew.workers())
      search.tasks.push_back({.stream = search.tasks.size(), .best_score = before_.score});

    const auto take_round = [&](RoundLoop& loop) {
      const auto watch = [&, announced = before_.score](const auto& now) mutable {
        if (now.result().score > std::exchange(announced, now.result().score)) {
          announce(job, now.result());
          loop.save_soon();
        }
        return announced < target_;
      };
      return search.run(farm, loop, {.watch = watch});
    };
    Outcome outcome = run_rounds(
        job, {.is_finished = [&] { return search.result.score >= target_; },
              .take_round = take_round,
              .write = [&](std::streambuf& file) { write_stored(file, search.found()); }});
    outcome.resumed = before_.score >= 0;
    // The time limit is this search's proper end.
    if (outcome.ending == Ending::time_limit && search.result.score >= 0)
      outcome.ending = Ending::complete;
    add_farm_figures(outcome, farm.stats(), job.context.crew);
    report(search.result, outcome);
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

  void announce(const Job& job, const HeuristicSearch::Result& found) const {
    job.log.info(fmt::format("{} of {} edges after {}", found.score, found.best.edges(),
                             duration_text(job.compute_seconds())));
    const mpi::Phase phase = job.phase("write");
    Outcome writing;
    write_board(found, writing);
    for (const std::string& failure : writing.failures) job.log.warn(failure);
  }

  void write_board(const HeuristicSearch::Result& found, Outcome& outcome) const {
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
    write_board(found, outcome);
  }

  PuzzleInput input_;
  std::filesystem::path output_;

  std::filesystem::path picture_file_;
  int target_ = INT32_MAX;

  HeuristicSearch::Result before_;
};

}  // namespace

std::unique_ptr<Driver> make_puzzle_searcher() { return std::make_unique<PuzzleSearcher>(); }

}  // namespace tessarun::master

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <ranges>

#include "common/io/files.hpp"
#include "common/puzzle/boards/output.hpp"
#include "common/puzzle/boards/verdict.hpp"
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

// Each worker's first attempt is narrow, so that there is a board at once. The next ones widen.
constexpr double first_width = 256;
constexpr double widening = 4;
// A wider beam beats more attempts at any width, but at this one a cell takes 0.1 s, for which its
// thread is deaf.
constexpr double usual_width = 1 << 19;
constexpr double share_of_memory = 0.4;
constexpr double share_of_time_left = 0.8;
constexpr std::size_t scores_in_summary = 5;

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
                              "Stop at this many matched edges (default: all)"),
               tuning(integer_option("--beam-width", widest_, 1, puzzle::heuristic::widest_beam,
                                     "The most boards that an attempt keeps (default: 524288, if "
                                     "the memory allows)"))};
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
    // An earlier run may have been killed, with no record of what it tried. So the clock goes into
    // the seed of a later one.
    const auto clock =
        static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
    const std::uint64_t seed =
        KeyedRandom(job.options.seed, {before_.score < 0 ? 0 : clock}).next();
    Farm<HeuristicSearch> farm(job.context, {input_.puzzle, input_.hints, seed},
                               {.schedule = Schedule::on_demand, .tasks_in_flight = 1});
    FarmRound<HeuristicSearch> search;
    search.result = before_;
    if (widest_ == 0) widest_ = width_that_fits(job);
    HeuristicSearch::Result arrived{.score = before_.score};
    std::uint64_t begun = 0;

    const auto take_round = [&](RoundLoop& loop) {
      const auto watch = [&, announced = before_.score](const auto& now) mutable {
        if (now.result().score > std::exchange(announced, now.result().score)) {
          announce(job, now.result());
          loop.save_soon();
        }
        return announced < target_;
      };
      const auto next_task = [&]() -> std::optional<HeuristicSearch::Task> {
        if (arrived.score >= target_) return std::nullopt;
        const std::uint32_t width =
            width_for(begun / job.context.crew.workers(), arrived, loop.deadline() - job.now());
        return {{.number = begun++, .width = width, .best_score = arrived.score}};
      };
      const auto on_arrival = [&](const HeuristicSearch::Result& part) {
        HeuristicSearch::merge(arrived, {.score = part.score, .widest = part.widest});
      };
      return search.run(farm, loop,
                        {.watch = watch, .next_task = next_task, .on_arrival = on_arrival});
    };
    Outcome outcome = run_rounds(
        job, {.is_finished = [&] { return search.result.score >= target_; },
              .take_round = take_round,
              .write = [&](std::streambuf& file) { write_search(file, search.found()); }});
    outcome.resumed = before_.score >= 0;
    // The time limit is this search's proper end.
    if (outcome.ending == Ending::time_limit && search.result.score >= 0)
      outcome.ending = Ending::complete;
    add_farm_figures(outcome, farm.stats(), job.context.crew);
    report(search.result, outcome);
    return outcome;
  }

 private:
  [[nodiscard]] std::uint32_t width_that_fits(const Job& job) const {
    const double threads = std::ceil(static_cast<double>(job.context.crew.workers()) /
                                     static_cast<double>(job.machines.size()));
    const auto bytes = static_cast<double>(puzzle::heuristic::BeamSearch::bytes_per_board(
        puzzle::NumberedPieces(input_.puzzle).stocks.size()));
    return static_cast<std::uint32_t>(std::clamp(
        share_of_memory * static_cast<double>(memory_per_rank(job.machines)) / threads / bytes,
        first_width, usual_width));
  }

  /// An attempt that the time limit cuts off gives nothing, so the last ones narrow again.
  [[nodiscard]] std::uint32_t width_for(std::uint64_t turn, const HeuristicSearch::Result& so_far,
                                        double seconds_left) const {
    double width = first_width * std::pow(widening, std::min<std::uint64_t>(turn, 32));
    if (const auto [known_width, seconds] = so_far.widest; seconds > 0)
      width = std::min(
          width, std::max(first_width, share_of_time_left * seconds_left / seconds * known_width));
    return static_cast<std::uint32_t>(std::min<double>(width, widest_));
  }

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

  /// Over all the runs of one checkpoint.
  static void report_yield(const HeuristicSearch::Result& found, Outcome& outcome) {
    if (found.yield.empty()) return;
    const double hours = std::max(found.core_seconds, 1e-9) / 3600;
    std::vector<Json> rows;
    std::vector<std::string> phrases;
    for (const auto& [score, attempts] : found.yield | std::views::reverse) {
      const double rate = static_cast<double>(attempts) / hours;
      rows.push_back(Json::object(
          Json::Members{{"score", score}, {"attempts", attempts}, {"per_core_hour", rate}}));
      if (phrases.size() < scores_in_summary)
        phrases.push_back(fmt::format("{}: {} ({} seen)", score, with_si_prefix(rate), attempts));
    }
    outcome.work.insert(outcome.work.end(), {{"core_hours", hours}, {"yield", Json::array(rows)}});
    outcome.summary.emplace_back("a core-hour", fmt::to_string(fmt::join(phrases, ", ")));
  }

  void report(const HeuristicSearch::Result& found, Outcome& outcome) {
    const std::uint64_t nodes = found.nodes - before_.nodes;
    outcome.work.insert(outcome.work.begin(),
                        {{"nodes", nodes}, {"attempts", found.attempts - before_.attempts}});
    outcome.summary.clear();  // The balance of endless work says nothing.
    if (found.score < 0) return;
    outcome.result = {{"matched_edges", found.score}, {"edges", found.best.edges()}};
    outcome.summary.emplace_back("score",
                                 fmt::format("{} of {} edges", found.score, found.best.edges()));
    outcome.summary.emplace_back(
        "nodes",
        fmt::format("{} in {}", nodes, counted(found.attempts - before_.attempts, "attempt")));
    report_yield(found, outcome);
    report_board(found.best, outcome);
    write_board(found, outcome);
  }

  PuzzleInput input_;
  std::filesystem::path output_;

  std::filesystem::path picture_file_;
  int target_ = INT32_MAX;
  std::uint32_t widest_ = 0;

  HeuristicSearch::Result before_;
};

}  // namespace

std::unique_ptr<Driver> make_puzzle_searcher() { return std::make_unique<PuzzleSearcher>(); }

}  // namespace tessarun::master

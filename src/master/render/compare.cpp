#include <fmt/core.h>

#include "master/render/commands.hpp"
#include "master/render/comparison_page.hpp"

namespace tessarun::master {
namespace {

Json methods_of(const std::vector<render::Replay>& replays) {
  Json::Members methods;
  for (const render::Replay& replay : replays) {
    methods.emplace_back(replay.method, Json::object({{"mean_imbalance", replay.mean()},
                                                      {"p99_imbalance", replay.p99()},
                                                      {"planning", replay.planning},
                                                      {"flags", replay.flags}}));
  }
  return Json::object(methods);
}

std::vector<std::string> table_of(const Comparison& comparison) {
  std::vector<std::string> rows{"Replayed imbalance in percent: mean (p99)",
                                fmt::format("{:<18}", "workers")};
  for (const render::Replay& replay : comparison.by_workers.begin()->second)
    rows.push_back(fmt::format("{:<18}", replay.method));
  for (const auto& [workers, replays] : comparison.by_workers) {
    rows[1] += fmt::format(" {:>12}", workers);
    for (std::size_t row = 2; const render::Replay& replay : replays) {
      rows[row++] += fmt::format(
          " {:>12}", fmt::format("{:.1f} ({:.0f})", 100 * replay.mean(), 100 * replay.p99()));
    }
  }
  rows.emplace_back();
  rows.push_back(
      fmt::format("On {} workers, in percent of a worker's drawing", comparison.workers));
  rows.push_back(fmt::format("{:<18} {:>9} {:>9} {:>9}  {}", "", "imbalance", "planning", "both",
                             "render run ..."));
  for (const render::Replay& replay : comparison.by_workers.at(comparison.workers))
    rows.push_back(fmt::format("{:<18} {:>9.1f} {:>9.1f} {:>9.1f}  {}", replay.method,
                               100 * replay.mean(), 100 * replay.planning,
                               100 * (replay.mean() + replay.planning), replay.flags));
  return rows;
}

class SplitComparer final : public Driver {
 public:
  Options declare() override {
    return {required(input_option("costs", costs_file_, "A recording from `render collect`")),
            required(input_option("--model", model_file_, "From `render train`")),
            integer_option("--workers", comparison_.workers, 1, 1024,
                           "The count to show in detail, beside 2 to 64 (default: 16)"),
            amount_option("--latency", comparison_.latency_microseconds, 0, 1e6,
                          "Of a message, in microseconds, for the queue and stealing (default: 2)"),
            output_option("-o,--output", page_file_, "A page with the charts and a frame's split",
                          {".html"})};
  }

  [[nodiscard]] bool repeats_its_result() const override { return false; }

  void prepare(const Job& job) override {
    recording_ = render::read_recording(costs_file_);
    model_ = render::read_model(model_file_);
    if (recording_.probe_seconds == 0)
      job.log.warn(
          "the recording does not say what its probes cost, so the forests' planning seems cheaper "
          "than it is; collect it again");
  }

  Outcome run(const Job& job) override {
    const render::Replayer replayer(recording_, model_, comparison_.latency_microseconds * 1e-6);
    for (const int workers : {2, 4, 8, 16, 32, 64, comparison_.workers}) {
      if (!comparison_.by_workers.contains(workers))
        comparison_.by_workers[workers] =
            replayer.replay(workers, workers == comparison_.workers && !page_file_.empty());
    }
    job.begin_writing();
    Outcome outcome{.table = table_of(comparison_)};
    Json::Members by_workers;
    for (const auto& [workers, replays] : comparison_.by_workers)
      by_workers.emplace_back(std::to_string(workers), methods_of(replays));
    outcome.result = {{"replayed", true},
                      {"frames", recording_.frames.size()},
                      {"workers", comparison_.workers},
                      {"methods", methods_of(comparison_.by_workers.at(comparison_.workers))},
                      {"by_workers", Json::object(by_workers)}};
    outcome.summary = {{"replayed", recording_.title}};
    outcome.write_output("page", page_file_,
                         [&] { write_comparison_page(page_file_, recording_, comparison_); });
    return outcome;
  }

 private:
  std::filesystem::path costs_file_;
  std::filesystem::path model_file_;
  std::filesystem::path page_file_;
  Comparison comparison_;
  render::Recording recording_;
  render::Model model_;
};

}  // namespace

std::unique_ptr<Driver> make_split_comparer() { return std::make_unique<SplitComparer>(); }

}  // namespace tessarun::master

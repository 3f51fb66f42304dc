#include <fmt/core.h>

#include <numeric>

#include "common/render/balance/features.hpp"
#include "common/render/balance/training.hpp"
#include "master/render/commands.hpp"

namespace tessarun::master {
namespace {

/// Adds a table of them, the most important first.
Json report_importances(std::string_view heading, std::span<const char* const> names,
                        const std::vector<double>& shares, Outcome& outcome) {
  std::vector<std::size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t index) { return shares[index]; });
  if (!outcome.table.empty()) outcome.table.emplace_back();
  outcome.table.push_back(fmt::format("{:<30} importance", heading));
  Json::Members members;
  for (const std::size_t index : order) {
    outcome.table.push_back(fmt::format("{:<30} {:>9.1f}%", names[index], 100 * shares[index]));
    members.emplace_back(names[index], shares[index]);
  }
  return Json::object(members);
}

Json report_errors(const render::TrainingResult& training, Outcome& outcome) {
  outcome.summary.emplace_back(
      "frames", fmt::format("{}, of which {} were held out to measure errors", training.frames,
                            training.held_out_frames));
  if (training.held_out_frames == 0) return {};
  const auto& [cost, cost_if_even, axis, axis_if_even] = training.errors;
  outcome.summary.emplace_back(
      "cost error", fmt::format("{:.1f}% of a cell's cost, against {:.1f}% for an even guess",
                                100 * cost, 100 * cost_if_even));
  outcome.summary.emplace_back(
      "axis error", fmt::format("{:.1f}% of the width, against {:.1f}% for the middle", 100 * axis,
                                100 * axis_if_even));
  return Json::object({{"cell_cost", cost},
                       {"cell_cost_if_even", cost_if_even},
                       {"axis", axis},
                       {"axis_if_even", axis_if_even}});
}

class ModelTrainer final : public Driver {
 public:
  Options declare() override {
    return {required(files_option(inputs_,
                                  [](std::filesystem::path& path) {
                                    return input_option("costs", path,
                                                        "Recordings from `render collect`");
                                  })),
            required(sealed(output_option("-o,--output", output_, "The model", {".model"}),
                            render::model_format.magic)),
            integer_option("--trees", options_.trees, 1, 500, "In each forest (default: 24)"),
            integer_option("--depth", options_.depth, 1, forest::Forest::deepest,
                           "Of each tree (default: 9)")};
  }

  [[nodiscard]] bool repeats_its_result() const override { return false; }

  void prepare(const Job& /*job*/) override {
    for (const std::filesystem::path& path : inputs_)
      recordings_.push_back(render::read_recording(path));
  }

  Outcome run(const Job& job) override {
    options_.seed = job.options.seed;
    options_.threads = std::max(job.context.crew.workers_on(0), 1);
    const render::TrainingResult training = render::train_model(recordings_, options_);
    job.begin_writing();
    Outcome outcome;
    outcome.result = {
        {"frames", training.frames},
        {"held_out_frames", training.held_out_frames},
        {"held_out_error", report_errors(training, outcome)},
        {"importances", report_importances("cost forest's feature", render::feature_names,
                                           training.cost_importances, outcome)},
        {"axis_importances",
         report_importances("axis forest's feature", render::ViewFeatures::names,
                            training.axis_importances, outcome)}};
    outcome.write_output("model", output_, [&] { render::write_model(output_, training.model); });
    return outcome;
  }

 private:
  std::vector<std::filesystem::path> inputs_;
  std::filesystem::path output_;
  forest::TrainingOptions options_;
  std::vector<render::Recording> recordings_;
};

}  // namespace

std::unique_ptr<Driver> make_model_trainer() { return std::make_unique<ModelTrainer>(); }

}  // namespace tessarun::master

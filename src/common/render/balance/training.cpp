#include "common/render/balance/training.hpp"

#include <numeric>

#include "common/render/balance/features.hpp"

namespace tessarun::render {
namespace {

// More rows take longer and predict no better.
constexpr std::size_t most_cell_examples = 100'000;

struct MeasuredFrame {
  const Recording::Entry* frame;
  CostMap seconds;
};

void train_on(std::span<const MeasuredFrame> frames, const forest::TrainingOptions& options,
              TrainingResult& training) {
  std::size_t cells = 0;
  for (const MeasuredFrame& measured : frames)
    cells += measured.frame->features.size() / feature_count;
  const auto stride = static_cast<int>(cells / most_cell_examples + 1);
  forest::Examples cell_examples{feature_count};
  std::vector<forest::Examples> axis_examples(Model::axis_count, {ViewFeatures::names.size()});
  for (int index = 0; const auto& [frame, seconds] : frames) {
    add_cell_examples(frame->features, seconds, index++ % stride, stride, cell_examples);
    const CostTable table(seconds);
    for (int axis = 0; axis < Model::axis_count; ++axis) {
      std::ranges::copy(frame->view_features.values(),
                        std::back_inserter(axis_examples[axis].rows));
      axis_examples[axis].labels.push_back(
          static_cast<float>(table.quantile_along_x((axis + 1.0) / (Model::axis_count + 1))));
    }
  }

  forest::Trained costs = train(cell_examples, options);
  training.model = {std::move(costs.forest)};
  training.cost_importances = std::move(costs.importances);
  forest::TrainingOptions for_axes = options;
  for_axes.smallest_leaf = 1;
  for_axes.threads = 1;
  for (int axis = 0; axis < Model::axis_count; ++axis) {
    forest::Trained trained = train(axis_examples[axis], for_axes);
    training.model.axes.push_back(std::move(trained.forest));
    if (axis == Model::axis_count / 2) training.axis_importances = std::move(trained.importances);
  }
}

/// Only the shares of a frame's cost matter to a split, so both maps are brought to a sum of 1.
double error_between(const CostMap& guess, const CostMap& truth) {
  const double guessed = std::accumulate(guess.costs.begin(), guess.costs.end(), 1e-30);
  const double real = std::accumulate(truth.costs.begin(), truth.costs.end(), 1e-30);
  double error = 0;
  for (std::size_t cell = 0; cell < truth.costs.size(); ++cell)
    error += std::abs(guess.costs[cell] / guessed - truth.costs[cell] / real);
  return error;
}

TrainingResult::Errors errors_on(std::span<const MeasuredFrame> frames, const Model& model) {
  TrainingResult::Errors errors;
  const auto count = static_cast<double>(frames.size());
  for (const auto& [frame, seconds] : frames) {
    const CostMap truth = seconds.gathered_into(seconds.grid.coarse());
    CostMap guess = CostMap::by_area(truth.grid);
    errors.cell_cost_if_even += error_between(guess, truth) / count;
    for (std::size_t cell = 0; const float log_density : model.costs.predict(frame->features))
      guess.costs[cell++] *= std::exp(log_density);
    errors.cell_cost += error_between(guess, truth) / count;
    const double axis = CostTable(seconds).quantile_along_x(0.5);
    errors.axis +=
        std::abs(model.quantiles_for(frame->view_features)[Model::axis_count / 2 + 1] - axis) /
        count;
    errors.axis_if_even += std::abs(0.5 - axis) / count;
  }
  return errors;
}

}  // namespace

void add_cell_examples(std::span<const float> features, const CostMap& tile_seconds, int first,
                       int stride, forest::Examples& examples) {
  const std::vector<float> labels =
      tile_seconds.gathered_into(tile_seconds.grid.coarse()).log_densities();
  for (std::size_t cell = first % labels.size(); cell < labels.size(); cell += stride) {
    std::ranges::copy(features.subspan(cell * feature_count, feature_count),
                      std::back_inserter(examples.rows));
    examples.labels.push_back(labels[cell]);
  }
}

TrainingResult train_model(std::span<const Recording> recordings,
                           const forest::TrainingOptions& options) {
  std::vector<MeasuredFrame> frames;
  std::vector<MeasuredFrame> held_out;
  for (const Recording& recording : recordings) {
    const std::size_t kept = recording.frames.size() - recording.frames.size() / 5;
    for (std::size_t index = 0; const Recording::Entry& frame : recording.frames) {
      (index++ < kept ? frames : held_out).push_back({&frame, {recording.tiles, frame.seconds}});
    }
  }
  TrainingResult training{.frames = frames.size() + held_out.size(),
                          .held_out_frames = held_out.size()};
  if (!held_out.empty()) {
    train_on(frames, options, training);
    training.errors = errors_on(held_out, training.model);
    std::ranges::move(held_out, std::back_inserter(frames));
  }
  train_on(frames, options, training);
  return training;
}

}  // namespace tessarun::render

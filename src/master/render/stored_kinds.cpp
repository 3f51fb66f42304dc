#include <fmt/core.h>

#include "common/render/balance/model.hpp"
#include "common/text/text.hpp"
#include "master/render/commands.hpp"
#include "master/render/saved_film.hpp"

namespace tessarun::master {
namespace {

double describe_frames(std::size_t done, std::size_t wanted, Outcome& outcome) {
  outcome.result.insert(outcome.result.end(), {{"frames_done", done}, {"frames", wanted}});
  outcome.summary.emplace_back("frames", fmt::format("{} of {}", done, wanted));
  return static_cast<double>(done) / static_cast<double>(wanted);
}

std::optional<double> describe_film(Unsealed& file, Outcome& outcome) {
  SavedFilm spec;
  spec.read(file);
  const double share =
      describe_frames(std::min(spec.state.round, spec.state.frames), spec.state.frames, outcome);
  return spec.state.is_finished() ? 1 : std::min(share, 0.999);
}

std::optional<double> describe_collection(Unsealed& file, Outcome& outcome) {
  SavedCollection saved;
  saved.read(file);
  outcome.summary.emplace_back("film", saved.recording.title);
  return describe_frames(saved.recording.frames.size(), saved.frames, outcome);
}

std::optional<double> describe_recording(Unsealed& file, Outcome& outcome) {
  const render::Recording recording = render::read_recording(file.path);
  outcome.result.insert(outcome.result.end(),
                        {{"title", recording.title}, {"frames", recording.frames.size()}});
  outcome.summary.emplace_back("film", recording.title);
  return std::nullopt;
}

std::optional<double> describe_model(Unsealed& file, Outcome& outcome) {
  const forest::Forest costs = render::read_model(file.path).costs;
  outcome.result.insert(
      outcome.result.end(),
      {{"trees", costs.trees()}, {"depth", costs.depth}, {"features", costs.feature_count}});
  outcome.summary.emplace_back(
      "forest", fmt::format("{} of depth {}, on {} features", counted(costs.trees(), "tree"),
                            costs.depth, costs.feature_count));
  return std::nullopt;
}

}  // namespace

std::vector<StoredKind> render_stored_kinds() {
  return {{film_checkpoint_format, describe_film},
          {collection_checkpoint_format, describe_collection},
          {render::recording_format, describe_recording},
          {render::model_format, describe_model}};
}

}  // namespace tessarun::master

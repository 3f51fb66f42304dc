#include "master/life/saved_run.hpp"

#include <fmt/core.h>

namespace tessarun::master {

void save_run(std::streambuf& file, const SavedRunHead& head, const LifeRecorder::History& history,
              LifeBoard& board) {
  const life::Box live = head.live.empty() ? board.summary().live : head.live;
  write_stored(file, head.steps_done, live, history);
  write_stored(file, head.steps_wanted, head.description, history.snapshot_digest);
  board.stream(live, [&file](const Bytes& batch) { write_stored(file, batch); });
  write_stored(file, Bytes{});
}

SavedRunHead load_run_head(Unsealed& file, LifeRecorder::History& history) {
  SavedRunHead head;
  read_stored(file, head.steps_done, head.live, history);
  read_stored(file, head.steps_wanted, head.description);
  if (file.version >= 3) read_stored(file, history.snapshot_digest);
  return head;
}

void load_run_cells(Unsealed& file, LifeBoard& board) {
  Bytes batch;
  for (read_stored(file, batch); !batch.empty(); read_stored(file, batch)) board.add(batch);
}

std::optional<double> describe_life_run(Unsealed& file, Outcome& outcome) {
  LifeRecorder::History history;
  const auto [done, live, wanted, description] = load_run_head(file, history);
  outcome.result.insert(outcome.result.end(),
                        {{"generations_done", done}, {"generations", wanted}});
  outcome.summary.emplace_back("board", description);
  outcome.summary.emplace_back("generations", fmt::format("{} of {}", done, wanted));
  outcome.summary.emplace_back(
      "live cells",
      live.empty() ? "none" : fmt::format("within {}x{}", live.x.size(), live.y.size()));

  return done == wanted ? 1 : static_cast<double>(done) / static_cast<double>(wanted);
}

}  // namespace tessarun::master

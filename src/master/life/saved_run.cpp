#include "master/life/saved_run.hpp"

#include <fmt/core.h>

#include "common/store/payload.hpp"

namespace tessarun::master {

void save_run(std::streambuf& file, const SavedRunHead& head, const LifeRecorder::History& history,
              LifeBoard& board) {
  const life::Box live = board.summary().live;
  write_archive(file, head.steps_done, live, history);
  write_archive(file, head.steps_wanted.value_or(0), head.description);
  board.stream(live, [&file](const Bytes& batch) { write_archive(file, batch); });
  write_archive(file, Bytes{});
}

SavedRunHead load_run_head(Unsealed& file, LifeRecorder::History& history) {
  SavedRunHead head;
  read_payload(file, head.steps_done, head.live, history);
  if (file.version >= 2) read_payload(file, head.steps_wanted.emplace(), head.description);
  return head;
}

void load_run_cells(std::streambuf& file, LifeBoard& board) {
  Bytes batch;
  for (read_archive(file, batch); !batch.empty(); read_archive(file, batch)) board.add(batch);
}

std::optional<double> describe_life_run(Unsealed& file, Outcome& outcome) {
  LifeRecorder::History history;
  const auto [done, live, wanted, description] = load_run_head(file, history);
  outcome.result.insert(outcome.result.end(), {{"generations_done", done},
                                               {"generations", wanted ? Json(*wanted) : Json()}});
  if (wanted) outcome.summary.emplace_back("board", description);
  outcome.summary.emplace_back(
      "generations", fmt::format("{}{}", done, wanted ? fmt::format(" of {}", *wanted) : ""));
  outcome.summary.emplace_back(
      "live cells",
      live.empty() ? "none" : fmt::format("within {}x{}", live.x.size(), live.y.size()));
  if (!wanted) return std::nullopt;
  return done == *wanted ? 1 : static_cast<double>(done) / static_cast<double>(*wanted);
}

}  // namespace tessarun::master

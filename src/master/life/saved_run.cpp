#include "master/life/saved_run.hpp"

#include <fmt/core.h>

namespace tessarun::master {
namespace {

/// Hops from each batch's length to the next. Its first piece gives its top row.
std::vector<worker::CellInput::Batch> find_batches(Unsealed& file, life::Coord bottom) {
  std::vector<worker::CellInput::Batch> batches;
  for (life::Coord place = file.payload.pubseekoff(0, std::ios::cur);;
       place = batches.back().bytes.end) {
    life::Coord length = 0;
    file.payload.pubseekpos(place);
    read_stored(file, length);
    if (length <= 0) return batches;
    life::Coord left = 0;
    life::Coord top = 0;
    read_stored(file, left, top);
    if (!batches.empty()) batches.back().rows.end = top;
    batches.push_back(
        {life::Range{0, length}.shifted(place + life::Coord{sizeof length}), {top, bottom}});
  }
}

}  // namespace

void save_run(SealingBuffer& file, const SavedRunHead& head, const LifeRecorder::History& history,
              LifeBoard& board) {
  const life::Box live = head.live.empty() ? board.summary().live : head.live;
  write_stored(file, head.steps_done, live, history);
  write_stored(file, head.steps_wanted, head.description, history.snapshot_digest);
  file.write_directly([&](OutputFile& output) {
    return board.write({worker::CellOutput::Form::batches, live}, output);
  });
  write_stored(file, Bytes{});
}

SavedRunHead load_run_head(Unsealed& file, LifeRecorder::History& history) {
  SavedRunHead head;
  read_stored(file, head.steps_done, head.live, history);
  read_stored(file, head.steps_wanted, head.description);
  if (file.version >= 3) read_stored(file, history.snapshot_digest);
  return head;
}

void load_run_cells(Unsealed& file, bool is_shared, LifeBoard& board) {
  if (is_shared) return board.read({absolute(file.path), find_batches(file, board.frame().y.end)});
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

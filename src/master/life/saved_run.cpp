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

void save_run(SealingBuffer& file, SavedRunHead head, const LifeRecorder::History& history,
              LifeBoard& board) {
  using worker::CellOutput;
  // A fixed dense board is spared the pass over its cells, since a kill may be a second away.
  CellOutput output{CellOutput::Form::batches, board.setup().grid.cells()};
  if (board.setup().grid.can_grow() || board.engine() != life::EngineKind::dense) {
    const life::CellSummary cells = board.summary();
    output = CellOutput::of(output.form, cells.live, cells.population);
    head.patches = static_cast<double>(cells.population) / (32 * 32);
  }
  if (board.is_hashed()) {
    head.tree = board.hashed().macrocell();
    head.patches = board.hashed().leaves();
  }
  write_stored(file, head.steps_done, output.box, history);
  write_stored(file, head.steps_wanted, head.description);
  write_stored(file, history.snapshot_digest, history.carries, board.engine(), head.patches,
               head.tree.nodes);
  if (!board.is_hashed())
    file.write_directly([&](OutputFile& own) { return board.write(output, own); });
  write_stored(file, Bytes{});
}

SavedRunHead load_run_head(Unsealed& file, LifeRecorder::History& history) {
  SavedRunHead head;
  read_stored(file, head.steps_done, head.live, history);
  read_stored(file, head.steps_wanted, head.description);
  if (file.version < 3) return head;
  read_stored(file, history.snapshot_digest, history.carries, head.engine, head.patches,
              head.tree.nodes);
  if (head.engine > life::EngineKind::hash || !head.tree.is_sound()) file.refuse_as_damaged();
  return head;
}

void load_run_cells(Unsealed& file, const SavedRunHead& head, bool is_shared, LifeBoard& board) {
  if (head.engine == life::EngineKind::hash) return board.load(head.tree);
  if (is_shared) return board.read({absolute(file.path), find_batches(file, head.live.y.end)});
  Bytes batch;
  for (read_stored(file, batch); !batch.empty(); read_stored(file, batch)) board.add(batch);
}

std::optional<double> describe_life_run(Unsealed& file, Outcome& outcome) {
  LifeRecorder::History history;
  const SavedRunHead head = load_run_head(file, history);
  const std::uint64_t done = head.steps_done;
  const std::uint64_t wanted = head.steps_wanted;
  const life::Box& live = head.live;
  outcome.result.insert(outcome.result.end(),
                        {{"generations_done", done}, {"generations", wanted}});
  outcome.summary.emplace_back("board", head.description);
  outcome.summary.emplace_back("generations", fmt::format("{} of {}", done, wanted));
  outcome.summary.emplace_back(
      "live cells",
      live.empty() ? "none" : fmt::format("within {}x{}", live.x.size(), live.y.size()));

  return done == wanted ? 1 : static_cast<double>(done) / static_cast<double>(wanted);
}

}  // namespace tessarun::master

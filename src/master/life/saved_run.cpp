#include "master/life/saved_run.hpp"

#include "common/base/archive.hpp"

namespace tessarun::master {

void save_run(std::streambuf& file, std::uint64_t steps_done, const LifeRecorder::History& history,
              LifeBoard& board) {
  const life::Box live = board.census().live;
  write_archive(file, steps_done, live, history);
  board.stream(live, [&file](const Bytes& batch) { write_archive(file, batch); });
  write_archive(file, Bytes{});
}

SavedRunHead load_run_head(std::streambuf& file, LifeRecorder::History& history) {
  SavedRunHead head;
  read_archive(file, head.steps_done, head.live, history);
  return head;
}

void load_run_cells(std::streambuf& file, LifeBoard& board) {
  Bytes batch;
  for (read_archive(file, batch); !batch.empty(); read_archive(file, batch)) board.add(batch);
}

}  // namespace tessarun::master

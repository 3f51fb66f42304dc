#include "master/life/recorder.hpp"

#include <fmt/core.h>

#include "common/io/files.hpp"
#include "common/life/files/pattern_file.hpp"
#include "common/text/errors.hpp"

namespace tessarun::master {
namespace {

using life::Coord;

constexpr std::uint64_t default_frames = 100;
constexpr std::uint64_t most_gif_frames = 5000;
constexpr std::uint64_t most_table_rows = 50'000'000;
constexpr int centiseconds_per_frame = 8;

void require_at_most(std::uint64_t steps, std::uint64_t every, std::uint64_t most,
                     std::string_view what, std::string_view flag) {
  if (steps / every <= most) return;
  throw InputError(fmt::format("{} {} are over the limit of {}; give {} {} or more", steps / every,
                               what, most, flag, (steps + most - 1) / most));
}

}  // namespace

void LifeRecorder::History::add_population(life::Count population) {
  populations.push_back(static_cast<std::uint64_t>(population));
  if (population <= UINT64_MAX) return;
  carries.resize(populations.size());
  carries.back() = static_cast<std::uint64_t>(population >> 64);
}

Options LifeRecorder::declare() {
  return {
      output_option("--picture", picture_file_, "Draw the last generation as PNG", {".png"}),
      output_option("--gif", gif_file_, "Animate the run", {".gif"}),
      folder_option("--snapshots", snapshot_folder_,
                    "Write each frame there as PNG, named by its generation"),
      integer_option("--frame-every", frame_every_, 1, life::last_generation,
                     "Generations between frames (default: a hundredth of the run)"),
      integer_option("--picture-size", side_px_, 16, 8192,
                     "The most pixels a side; larger boards are shrunk by density (default: 640)"),
      output_option("--population-csv", table_file_, "Tabulate the population by generation",
                    {".csv"}),
      integer_option("--population-every", population_every_, 1, life::last_generation,
                     "Generations between its rows (default: 1)"),
  };
}

void LifeRecorder::prepare(Outputs& outputs, const life::Grid& grid, std::uint64_t first_generation,
                           std::uint64_t steps) {
  grid_ = grid;
  first_generation_ = first_generation;
  steps_ = steps;
  if (frame_every_ == 0)
    frame_every_ = std::max<std::uint64_t>(1, (steps + default_frames - 1) / default_frames);
  if (!gif_file_.empty())
    require_at_most(steps, frame_every_, most_gif_frames, "frames in a GIF", "--frame-every");
  if (!table_file_.empty()) {
    require_at_most(steps, population_every_, most_table_rows, "rows of populations",
                    "--population-every");
  }
  if (!snapshot_folder_.empty()) FileSeries::claim(outputs, snapshot_pattern());
}

void LifeRecorder::open_snapshots(const Job& job, const Owner& owner, std::uint64_t step) {
  if (snapshot_folder_.empty()) return;
  const FileSeries::Names names{.pattern = snapshot_pattern(),
                                .digits = std::to_string(first_generation_ + steps_).size(),
                                .number_of = [this](std::uint64_t frame) {
                                  return first_generation_ + std::min(frame * frame_every_, steps_);
                                }};
  const std::uint64_t frames = (step == steps_ ? step + frame_every_ - 1 : step) / frame_every_ + 1;
  snapshots_.emplace(
      job.outputs, names, owner,
      Written{.count = owner.is_resumed ? frames : 0, .digest = history_.snapshot_digest}, job.log);
}

void LifeRecorder::add_to(Identity& identity) const {
  identity.add("--gif", gif_file_.empty() ? "not given" : "given");
  if (takes_frames()) identity.add("--frame-every", frame_every_).add("--picture-size", side_px_);
  identity.add("--gif or --snapshots", takes_frames() ? "given" : "not given");
  if (!table_file_.empty())
    identity.add("--population-csv", "given").add("--population-every", population_every_);
}

Bytes LifeRecorder::released_inputs() const {
  return fmt::format("{} {} {} {}", takes_frames() ? frame_every_ : 0,
                     takes_frames() ? side_px_ : 0, !gif_file_.empty(),
                     table_file_.empty() ? 0 : population_every_);
}

worker::Engine::Goal LifeRecorder::next_goal(std::uint64_t step) const {
  // Rank 0 gathers every rank's part of them at once.
  constexpr std::uint64_t most_counts = 4096;
  std::uint64_t steps = steps_ - step;
  if (takes_frames()) steps = std::min(steps, frame_every_ - step % frame_every_);
  if (table_file_.empty()) return {steps};
  if (steps / population_every_ > most_counts) steps = most_counts * population_every_;
  return {steps, population_every_ - step % population_every_, population_every_};
}

void LifeRecorder::record(const Job& job, LifeBoard& board, std::uint64_t step,
                          std::span<const life::Count> counted) {
  const auto is_due = [&](std::uint64_t every) { return step % every == 0 || step == steps_; };
  for (const life::Count population : counted) history_.add_population(population);
  if (!table_file_.empty() && (step == 0 || (step == steps_ && step % population_every_ != 0)))
    history_.add_population(board.population());
  if (!takes_frames() || !is_due(frame_every_)) return;
  const mpi::Phase phase = job.phase("write");
  const Bytes png = encode_png(draw_frame(board));
  if (!gif_file_.empty()) history_.gif_frames.push_back(png);
  if (!snapshots_) return;
  snapshots_->write(snapshots_->written().count, png);
  history_.snapshot_digest = snapshots_->written().digest;
}

image::GreyImage LifeRecorder::draw(LifeBoard& board, const life::Box& box) const {
  return board.picture(life::View::of(box, side_px_));
}

// A growing board is shown in a square that widens to hold all that has been alive so far.
image::GreyImage LifeRecorder::draw_frame(LifeBoard& board) {
  if (!grid_.can_grow()) return draw(board, grid_.cells()).zoomed_within(side_px_);
  history_.seen.include(board.summary().live);
  const life::Box box = grid_.whole_or(history_.seen);
  // Doubling keeps the view still for long stretches.
  Coord side = life::divide_up(side_px_, 16);
  const Coord longest = std::max(box.x.size(), box.y.size());
  while (side < longest + longest / 2 && side <= 2 * life::farthest_coord) side *= 2;
  const auto around = [side](life::Range range) {
    const Coord snap = life::divide_up(side, 4);
    const Coord middle = range.begin + range.size() / 2;
    return life::Range::centred(side).shifted((middle + (middle < 0 ? -snap : snap) / 2) / snap *
                                              snap);
  };
  return draw(board, {around(box.x), around(box.y)}).scaled_to(side_px_, side_px_);
}

void LifeRecorder::write_table() const {
  OutputFile file(table_file_);
  file.write("generation,population\n");
  std::uint64_t step = 0;
  for (std::size_t row = 0; row < history_.populations.size(); ++row) {
    const life::Count carry = row < history_.carries.size() ? history_.carries[row] : 0;
    const life::Count population = carry << 64 | history_.populations[row];
    file.write(fmt::format("{},{}\n", first_generation_ + step, population));
    step = std::min(step + population_every_, steps_);
  }
  file.commit();
}

void LifeRecorder::write_files(LifeBoard& board, const life::Box& live, Outcome& outcome) {
  outcome.write_output("picture", picture_file_, [&] {
    const life::Box box = grid_.whole_or({live.x.grown(1), live.y.grown(1)});
    write_file(picture_file_, encode_png(draw(board, box).zoomed_within(side_px_)));
  });
  outcome.write_output("animation", gif_file_, [&] {
    image::write_gif(gif_file_, history_.gif_frames, centiseconds_per_frame);
  });
  outcome.write_output("table", table_file_, [&] { write_table(); });
  outcome.write_output("snapshots", snapshot_folder_, [&] { snapshots_->commit(); });
}

}  // namespace tessarun::master

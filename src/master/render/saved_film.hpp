#pragma once

#include "common/render/layouts.hpp"
#include "master/render/frame_writer.hpp"

namespace tessarun::master {

// A change to what is stored here, or to how a frame is cut into strips, needs a new version.
inline constexpr SealedFormat film_checkpoint_format{.magic = "TESSFILM",
                                                     .noun = "render checkpoint",
                                                     .version = 3,
                                                     .oldest = 2,
                                                     .last_without_fields = 2};
inline constexpr SealedFormat collection_checkpoint_format{.magic = "TESSCOLL",
                                                           .noun = "cost collection checkpoint",
                                                           .version = 3,
                                                           .oldest = 2,
                                                           .last_without_fields = 2};

/// Where a film stands. Round r draws frame r and encodes the one before, so the round numbered
/// `frames` is the last.
struct FilmState {
  Isa ray_isa = Isa::portable;
  int frames = 0;
  int round = 0;
  std::uint64_t checksum = 0;  ///< Of the frames before the round.
  FrameWriter::Mark written;
  std::string frame_log;
  std::string cpu_makers;

  [[nodiscard]] bool is_finished() const { return round > frames; }
};

}  // namespace tessarun::master

template <>
struct tessarun::StoredLayout<tessarun::master::FrameWriter::Mark>
    : Packed<&master::FrameWriter::Mark::frames, &master::FrameWriter::Mark::file_bytes,
             &master::FrameWriter::Mark::last_hash> {};
template <>
struct tessarun::StoredLayout<tessarun::master::FilmState>
    : Fields<&master::FilmState::ray_isa, &master::FilmState::frames, &master::FilmState::round,
             &master::FilmState::checksum, &master::FilmState::written,
             &master::FilmState::frame_log> {};

namespace tessarun::master {

/// The payload of a render checkpoint. The round's tasks have been made, and only draw and encode.
struct SavedFilm {
  FilmState state;
  render::Kernel::Result done;
  std::vector<render::Kernel::Task> tasks;

  static void write(std::streambuf& file, const FilmState& state, const render::Patches& drawn,
                    const farm::Keyed<Bytes, int>& codes, std::vector<render::Kernel::Task> tasks) {
    std::erase_if(tasks,
                  [](const auto& task) { return task.kind == render::Kernel::Task::Kind::probe; });
    write_stored(file, state, drawn, codes, tasks);
    write_stored(file, state.written.digest, state.cpu_makers);
  }

  void read(Unsealed& file) {
    read_stored(file, state, done.patches.emplace_back(), done.codes, tasks);
    if (file.version >= 3) read_stored(file, state.written.digest, state.cpu_makers);
  }
};

/// The payload of a checkpoint of `render collect`.
struct SavedCollection {
  int frames = 0;
  render::Recording recording;

  void write(std::streambuf& file) const { write_stored(file, frames, recording); }
  void read(Unsealed& file) { read_stored(file, frames, recording); }
};

}  // namespace tessarun::master

#pragma once

#include "common/render/balance/recording.hpp"
#include "common/render/kernel.hpp"
#include "common/store/payload.hpp"
#include "master/render/frame_writer.hpp"

namespace tessarun::master {

// A change to the serialize() of any type here, or to how a frame is cut into strips, needs a new
// version and a migration.

inline constexpr SealedFormat film_checkpoint_format{"TESSFILM", "render checkpoint", 2};
inline constexpr SealedFormat collection_checkpoint_format{"TESSCOLL", "cost collection checkpoint",
                                                           2};

/// Where a film stands. Round r draws frame r and encodes the one before, so the round numbered
/// `frames` is the last.
struct FilmState {
  Isa ray_isa = Isa::portable;
  int frames = 0;
  int round = 0;
  std::uint64_t checksum = 0;  ///< Of the frames before the round.
  FrameWriter::Mark written;
  std::string frame_log;

  [[nodiscard]] bool is_finished() const { return round > frames; }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive& ray_isa& frames& round& checksum& written.frames& written.stream_bytes& written
        .last_hash& frame_log;
  }
};

/// The payload of a render checkpoint. The round's tasks have been made, and only draw and encode.
struct SavedFilm {
  FilmState state;
  render::Kernel::Result done;
  std::vector<render::Kernel::Task> tasks;

  static void write(std::streambuf& file, const FilmState& state, const render::Patches& drawn,
                    const farm::Keyed<Bytes, int>& codes, std::vector<render::Kernel::Task> tasks) {
    std::erase_if(tasks,
                  [](const auto& task) { return task.kind == render::Kernel::Task::Kind::probe; });
    write_archive(file, state, drawn, codes, tasks);
  }

  void read(Unsealed& file) {
    read_payload(file, state, done.patches.emplace_back(), done.codes, tasks);
  }
};

/// The payload of a checkpoint of `render collect`.
struct SavedCollection {
  int frames = 0;
  render::Recording recording;

  void write(std::streambuf& file) const { write_archive(file, frames, recording); }
  void read(Unsealed& file) { read_payload(file, frames, recording); }
};

}  // namespace tessarun::master

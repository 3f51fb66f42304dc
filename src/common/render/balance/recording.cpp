#include "common/render/balance/recording.hpp"

#include "common/render/balance/features.hpp"
#include "common/render/balance/model.hpp"
#include "common/render/layouts.hpp"
#include "common/text/errors.hpp"

namespace tessarun::render {
namespace {

bool is_sound(const Recording& recording) {
  constexpr int longest_side = 1 << 16;
  const Grid& tiles = recording.tiles;
  if (tiles.side != tile_side || std::min(tiles.width, tiles.height) < 1 ||
      std::max(tiles.width, tiles.height) > longest_side)
    return false;
  const auto is_modest = [](float value) { return std::abs(value) < 1e20F; };
  const std::size_t features = feature_count * tiles.coarse().cells();
  return recording.probe_seconds >= 0 && recording.probe_seconds < 1e6 &&
         recording.picture_frame >= 0 && recording.picture_frame < std::ssize(recording.frames) &&
         std::ranges::all_of(recording.frames, [&](const Recording::Entry& frame) {
           return frame.features.size() == features && std::ssize(frame.seconds) == tiles.cells() &&
                  std::ranges::all_of(frame.features, is_modest) &&
                  std::ranges::all_of(frame.view_features.values(), is_modest) &&
                  std::ranges::all_of(frame.seconds,
                                      [](float seconds) { return seconds >= 0 && seconds < 1e6F; });
         });
}

}  // namespace

void write_recording(const std::filesystem::path& path, const Recording& recording) {
  write_sealed(path, recording_format, {}, [&](std::streambuf& file) {
    write_stored(file, stored_feature_names(), recording);
    write_stored(file, recording.probe_seconds);
  });
}

Recording read_recording(const std::filesystem::path& path) {
  Unsealed file = read_sealed(path, recording_format);
  std::vector<std::string> names;
  Recording recording;
  read_stored(file, names, recording);
  if (file.version >= 2) read_stored(file, recording.probe_seconds);
  if (names != stored_feature_names())
    throw InputError(path, "this cost recording has other features; collect it again");
  if (!is_sound(recording)) file.refuse_as_damaged();
  return recording;
}

}  // namespace tessarun::render

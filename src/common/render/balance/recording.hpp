#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/io/bytes.hpp"
#include "common/render/balance/view_features.hpp"
#include "common/render/grid.hpp"
#include "common/store/sealed_file.hpp"

namespace tessarun::render {

inline constexpr SealedFormat recording_format{"TESSCOST", "cost recording", 2};

/// The measured costs of a film.
struct Recording {
  struct Entry {
    ViewFeatures view_features;
    Lens lens;
    std::vector<float> features;  ///< For each coarse cell.
    std::vector<float> seconds;   ///< For each tile: the median of its renders.
  };

  std::string title;
  Grid tiles;
  std::vector<Entry> frames;
  /// One frame as a PNG, which may be smaller than the film.
  Bytes picture;
  int picture_frame = 0;
  /// For the features of one frame. 0 if the recording does not say.
  double probe_seconds = 0;
};

/// Throws std::system_error.
void write_recording(const std::filesystem::path& path, const Recording& recording);

/// It has a frame. Throws InputError for a damaged recording, and for one with other features.
[[nodiscard]] Recording read_recording(const std::filesystem::path& path);

}  // namespace tessarun::render

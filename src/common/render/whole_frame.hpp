#pragma once

#include <memory>
#include <optional>

#include "common/image/strips.hpp"
#include "common/render/tiles/renderer.hpp"

namespace tessarun::render {

/// What is left of a frame once a worker has drawn and encoded it.
struct FinishedFrame {
  std::uint64_t pixel_hash = 0;
  Bytes code;  ///< As join_strips() gives it. Empty if there is no output, or the worker wrote it.
  std::optional<std::uint64_t> file_hash;  ///< Of the file that the worker wrote.

  void serialize(auto& archive, unsigned /*version*/) {
    archive& code;
    serialize_raw(archive, pixel_hash, file_hash);
  }
};

/// A frame that one worker draws from top to bottom, and encodes while its rows are in the cache.
class WholeFrame {
 public:
  /// The geometry and the shading must outlive it.
  WholeFrame(const Geometry& geometry, const Shading& shading, const image::OutputSpec& spec,
             View view, std::shared_ptr<const scene::RayScene> rays);

  /// Works for about this long. Returns whether all is drawn.
  bool advance(const TileRenderer& renderer, double seconds);

  /// Writes it to `file`, unless that is empty. If that fails, the code stays in the result.
  [[nodiscard]] FinishedFrame finish(int number, const std::string& file) const;

 private:
  /// `row` is the row of tiles that has just been drawn.
  void encode_down_to(Rect row);

  image::OutputSpec spec_;
  Grid tiles_;
  Frame frame_;
  std::shared_ptr<const scene::RayScene> rays_;
  RenderContext context_;
  int next_tile_ = 0;
  Bytes srgb_;
  std::vector<float> linear_;  ///< Of the row of tiles, for EXR.
  std::vector<Bytes> strips_;
};

}  // namespace tessarun::render

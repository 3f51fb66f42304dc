#include "common/render/whole_frame.hpp"

#include "common/image/codecs/codecs.hpp"
#include "common/io/files.hpp"
#include "common/store/checksum.hpp"
#include "common/system/clock.hpp"

namespace tessarun::render {

WholeFrame::WholeFrame(const Geometry& geometry, const Shading& shading,
                       const image::OutputSpec& spec, View view,
                       std::shared_ptr<const scene::RayScene> rays)
    : spec_(spec),
      tiles_{spec.width, spec.height},
      frame_(std::move(view)),
      rays_(std::move(rays)),
      context_{geometry, *rays_, shading, frame_},
      srgb_(3 * tiles_.frame().pixels(), '\0'),
      linear_(spec.format == image::Format::exr ? std::size_t{3} * tile_side * spec.width : 0) {}

bool WholeFrame::advance(const TileRenderer& renderer, double seconds) {
  const double end = steady_seconds() + seconds;
  LightList lights;
  while (next_tile_ < tiles_.cells() && steady_seconds() < end) {
    const Rect tile = tiles_.rect_of(next_tile_++);
    const Canvas row{{0, tile.y, spec_.width, tile.height},
                     &srgb_[std::size_t{3} * tile.y * spec_.width],
                     linear_.empty() ? nullptr : linear_.data()};
    renderer.draw(context_, tile, row, lights);
    if (tile.right() == spec_.width) encode_down_to(row.rect);
  }
  return next_tile_ == tiles_.cells();
}

void WholeFrame::encode_down_to(Rect row) {
  if (spec_.format == image::Format::none) return;
  if (spec_.format == image::Format::exr) {
    static_assert(image::exr_chunk_rows == tile_side);
    strips_.push_back(
        image::encode_strip(spec_, image::halves_of(std::span(linear_).first(3 * row.pixels()))));
    return;
  }
  const std::size_t strip_bytes = std::size_t{3} * spec_.width * spec_.strip_rows();
  const int whole_strips =
      row.bottom() == spec_.height ? spec_.strips() : row.bottom() / spec_.strip_rows();
  while (std::ssize(strips_) < whole_strips)
    strips_.push_back(image::encode_strip(
        spec_, std::string_view(srgb_).substr(strips_.size() * strip_bytes, strip_bytes)));
}

FinishedFrame WholeFrame::finish(int number, const std::string& file) const {
  FinishedFrame finished{.pixel_hash = hash_of(srgb_)};
  if (!strips_.empty()) finished.code = image::join_strips(spec_, strips_, number);
  if (file.empty()) return finished;
  try {
    write_file(file, finished.code);
  } catch (const WriteError&) {
    return finished;  // Rank 0 tries in its turn, and reports the cause.
  }
  return {.pixel_hash = finished.pixel_hash, .file_hash = hash_of(finished.code)};
}

}  // namespace tessarun::render

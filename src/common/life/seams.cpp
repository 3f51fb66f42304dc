#include "common/life/seams.hpp"

#include <set>

namespace tessarun::life {
namespace {

using Image = Seams::Image;

/// The copies across the edges, from which all others follow.
std::vector<Image> generators_of(const Grid& grid) {
  const auto [x, y] = grid.cells();
  if (grid.join == Join::sphere) {
    constexpr Orientation quarter{0, -1, 1, 0};
    return {{quarter, x.begin + y.begin - 1, y.begin - x.begin},
            {quarter, x.end + y.end - 1, y.begin - x.begin}};
  }
  Image above{{}, grid.shift_x, -grid.y.size};
  Image before{{}, -grid.x.size, grid.shift_y};
  if (grid.join == Join::reversed_x || grid.join == Join::cross)
    above = {{-1, 0, 0, 1}, x.begin + x.end - 1 - grid.shift_x, -grid.y.size};
  if (grid.join == Join::reversed_y || grid.join == Join::cross)
    before = {{1, 0, 0, -1}, -grid.x.size, y.begin + y.end - 1 - grid.shift_y};
  return {above, before};
}

}  // namespace

Box Image::of(const Box& box) const {
  const auto axis = [&](int of_x, int of_y, Coord shift) {
    const Range range = of_x != 0 ? box.x : box.y;
    return (of_x + of_y > 0 ? range : Range{1 - range.end, 1 - range.begin}).shifted(shift);
  };
  return {axis(turn.xx, turn.xy, dx), axis(turn.yx, turn.yy, dy)};
}

Image Image::after(const Image& first) const {
  const Orientation& other = first.turn;
  return {{turn.xx * other.xx + turn.xy * other.yx, turn.xx * other.xy + turn.xy * other.yy,
           turn.yx * other.xx + turn.yy * other.yx, turn.yx * other.xy + turn.yy * other.yy},
          turn.xx * first.dx + turn.xy * first.dy + dx,
          turn.yx * first.dx + turn.yy * first.dy + dy};
}

Image Image::inverse() const {
  return Image{{turn.xx, turn.yx, turn.xy, turn.yy}}.after({{}, -dx, -dy});
}

Seams::Seams(const Grid& grid, const Rule& rule) : grid_(grid) {
  for (const Axis& axis : {grid.x, grid.y}) {
    if (!axis.is_open()) depth_ = std::min(depth_, axis.size);
  }
  const std::vector<Image> generators = generators_of(grid);
  if (!generators[0].turn.preserves(rule) || !generators[1].turn.preserves(rule)) depth_ = 1;
  std::set<Image> found{Image{}};
  for (int length = 0; length < 4; ++length) {
    for (const Image& image : std::set(found)) {
      for (const Image& step : generators)
        found.insert({image.after(step), image.after(step.inverse())});
    }
  }
  for (const Image& image : found) {
    if (image != Image{} && !image.of(grid.cells()).within(grid.cells().grown(depth_)).empty())
      images_.push_back(image);
  }
}

void Seams::lay(std::span<const Bytes> rim, Coord depth, const RunSink& sink) const {
  const Box surround = grid_.cells().grown(depth);
  for (const Bytes& batch : rim) {
    const std::vector<RowPiece> pieces = pieces_of(batch);
    for (const Image& image : images_) {
      const Box source = image.inverse().of(surround);
      for (const RowPiece& piece : pieces) {
        if (!source.y.contains(piece.y)) continue;
        piece.within(source.x).for_each_run([&](Range run) {
          const Box copy = image.of({run.within(source.x), {piece.y, piece.y + 1}});
          for (Coord y = copy.y.begin; !copy.empty() && y < copy.y.end; ++y) sink(copy.x, y);
        });
      }
    }
  }
}

std::vector<Box> rim_of(const Grid& grid, Coord depth) {
  const Box all = grid.cells();
  const Box inner{all.x.grown(grid.x.is_open() ? 0 : -depth),
                  all.y.grown(grid.y.is_open() ? 0 : -depth)};
  if (inner.empty()) return {all};
  std::vector<Box> rim{{all.x, {all.y.begin, inner.y.begin}},
                       {{all.x.begin, inner.x.begin}, inner.y},
                       {{inner.x.end, all.x.end}, inner.y},
                       {all.x, {inner.y.end, all.y.end}}};
  std::erase_if(rim, [](const Box& box) { return box.empty(); });
  return rim;
}

Coord clearance(const Grid& grid, const Box& box) {
  const auto along = [](const Axis& axis, Range range) {
    if (axis.is_open()) return farthest_coord;
    return std::min(range.begin - axis.cells().begin, axis.cells().end - range.end);
  };
  return std::min(along(grid.x, box.x), along(grid.y, box.y));
}

}  // namespace tessarun::life

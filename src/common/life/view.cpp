#include "common/life/view.hpp"

#include <bit>
#include <cmath>

namespace tessarun::life {

namespace {

/// The side of the nodes that pixels of this size are made of.
Coord grain_of(Coord shrink) {
  return shrink < 128 ? 1
                      : static_cast<Coord>(std::bit_floor(static_cast<std::uint64_t>(shrink))) / 4;
}

}  // namespace

View View::of(const Box& box, Coord side_px) {
  const Coord width = std::max<Coord>(1, box.x.size());
  const Coord height = std::max<Coord>(1, box.y.size());
  Coord shrink = divide_up(std::max(width, height), side_px);
  const Coord grain = grain_of(shrink);
  shrink = divide_up(divide_up(std::max(width, height) + grain - 1, side_px), grain) * grain;
  View view = View{box.x.begin, box.y.begin, shrink}.aligned(grain);
  view.width_px = divide_up(box.x.begin + width - view.left, shrink);
  view.height_px = divide_up(box.y.begin + height - view.top, shrink);
  return view;
}

View View::aligned(Coord grain) const {
  if (grain == 0) grain = grain_of(shrink);
  return {divide_down(left, grain) * grain, divide_down(top - 1, grain) * grain + 1, shrink,
          width_px, height_px};
}

void View::count(const RowPiece& row, std::span<double> line) const {
  const Range cells = row.live_cells().shifted(-left).within({0, width_px * shrink});
  if (cells.empty()) return;
  for (Coord pixel = cells.begin / shrink; pixel * shrink < cells.end; ++pixel) {
    line[pixel] +=
        static_cast<double>(row.population(Range{0, shrink}.shifted(left + pixel * shrink)));
  }
}

// The square root spreads out the few percent at which most boards settle.
std::uint8_t View::shade(double live_cells) const {
  constexpr double faintest = 96;
  if (live_cells == 0) return 0;
  return static_cast<std::uint8_t>(faintest + (255 - faintest) * std::sqrt(live_cells) /
                                                  static_cast<double>(shrink));
}

}  // namespace tessarun::life

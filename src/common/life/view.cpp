#include "common/life/view.hpp"

#include <cmath>

namespace tessarun::life {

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

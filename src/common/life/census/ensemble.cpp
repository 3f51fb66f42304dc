#include "common/life/census/ensemble.hpp"

#include "common/life/census/apgcode.hpp"
#include "common/life/soup.hpp"
#include "common/math/random.hpp"

namespace tessarun::life::census {
namespace {

/// For each Symmetry, a bit for each of the orientations that it has.
constexpr std::array<unsigned, 8> group_members{0x01, 0x03, 0x33, 0x09, 0x41, 0x0f, 0xc3, 0xff};

/// Each cell takes the state of the first of its images.
Bytes made_symmetric(const std::vector<bool>& cells, const Ensemble& ensemble) {
  const Coord width = ensemble.box.x.size();
  const Coord height = ensemble.box.y.size();
  Bytes batch;
  RunPacker packer(ensemble.grid.left(), [&](const Bytes& part) { batch += part; });
  for (Coord index = 0; index < width * height; ++index) {
    // Twice the distance from the centre, which may lie between cells.
    const Coord x = 2 * (index % width) + 1 - width;
    const Coord y = 2 * (index / width) + 1 - height;
    Coord first = index;
    for (std::size_t member = 0; member < orientations.size(); ++member) {
      if ((group_members[static_cast<int>(ensemble.symmetry)] >> member & 1) == 0) continue;
      const Orientation& turn = orientations[member];
      first = std::min(first, (turn.yx * x + turn.yy * y + height - 1) / 2 * width +
                                  (turn.xx * x + turn.xy * y + width - 1) / 2);
    }
    if (cells[first])
      packer.add(Range{0, 1}.shifted(ensemble.box.x.begin + index % width),
                 ensemble.box.y.begin + index / width);
  }
  packer.finish();
  return batch;
}

}  // namespace

bool needs_square(Symmetry symmetry) { return group_members[static_cast<int>(symmetry)] > 0x0f; }

Bytes Ensemble::soup(std::uint64_t number) const {
  if (!given.empty()) return given;
  const Soup random{box, density, KeyedRandom(seed, {number}).next()};
  if (symmetry == Symmetry::c1) {
    Bytes batch;
    random.make(box.y, grid.left(), [&](const RowPiece& row) { append_piece(batch, row); });
    return batch;
  }
  std::vector<bool> cells(box.x.size() * box.y.size());
  random.make(box.y, grid.left(), [&](const RowPiece& row) {
    const Coord start = (row.y - box.y.begin) * box.x.size() - box.x.begin;
    row.for_each_run(
        [&](Range run) { std::fill_n(cells.begin() + (start + run.begin), run.size(), true); });
  });
  return made_symmetric(cells, *this);
}

}  // namespace tessarun::life::census

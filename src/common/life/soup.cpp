#include "common/life/soup.hpp"

#include "common/math/random.hpp"

namespace tessarun::life {
namespace {

/// Compares 64 uniform numbers with `density`, drawing binary digits only until all are decided.
std::uint64_t random_cells(KeyedRandom& random, double density) {
  std::uint64_t alive = 0;
  for (std::uint64_t undecided = ~std::uint64_t{0}; undecided != 0 && density > 0;) {
    const std::uint64_t digits = random.next();
    density *= 2;
    if (density >= 1) {
      alive |= undecided & ~digits;
      undecided &= digits;
      density -= 1;
    } else {
      undecided &= ~digits;
    }
  }
  return alive;
}

}  // namespace

void Soup::make(Range rows, Coord left, const std::function<void(const RowPiece&)>& take) const {
  const Coord shift = (box.x.begin - left) & 7;
  const Coord count = divide_up(box.x.size(), 64);
  std::vector<std::uint64_t> words(count + 1);
  const ByteSpan bytes(reinterpret_cast<const std::uint8_t*>(words.data()),
                       divide_up(shift + box.x.size(), 8));
  rows = rows.within(box.y);
  for (Coord y = rows.begin; y < rows.end; ++y) {
    KeyedRandom random(seed, {static_cast<std::uint64_t>(y - box.y.begin)});
    words[0] = 0;
    for (Coord index = 0; index < count; ++index) {
      const Coord surplus = std::max<Coord>(0, 64 * (index + 1) - box.x.size());
      const std::uint64_t cells = random_cells(random, density) << surplus >> surplus;
      words[index] |= cells << shift;
      words[index + 1] = cells >> 1 >> (63 - shift);
    }
    take({box.x.begin - shift, y, bytes});
  }
}

}  // namespace tessarun::life

#include "common/life/sparse/stamps.hpp"

#include <array>
#include <bit>

#include "common/life/cell_summary.hpp"

namespace tessarun::life {
namespace {

/// The words of one band that have live cells.
struct Band {
  Range rows;
  std::vector<Coord> lefts;
  std::vector<std::array<std::uint64_t, 32>> columns;

  std::array<std::uint64_t, 32>& column_at(Coord x) {
    // A stamp may start in the word before the one that its neighbour ended in.
    for (std::size_t index = lefts.size(); index > 0 && lefts[index - 1] >= x; --index) {
      if (lefts[index - 1] == x) return columns[index - 1];
    }
    lefts.push_back(x);
    return columns.emplace_back();
  }

  void add(const Stamp& stamp, Coord left, std::uint32_t mask) {
    const Coord shift = (stamp.x - left) & 63;
    std::uint32_t any = 0;
    for (const std::uint32_t row : stamp.rows) any |= row & mask;
    if (std::uint64_t{any} << shift != 0) {
      auto& column = column_at(stamp.x - shift);
      for (std::size_t row = 0; row < stamp.rows.size(); ++row)
        column[row] |= std::uint64_t{stamp.rows[row] & mask} << shift;
    }
    if (shift <= 32 || any >> (64 - shift) == 0) return;
    auto& column = column_at(stamp.x - shift + 64);
    for (std::size_t row = 0; row < stamp.rows.size(); ++row)
      column[row] |= (stamp.rows[row] & mask) >> (64 - shift);
  }
};

void for_each_band(const Stamps& stamps, Coord left, Range columns,
                   const std::function<void(const Band&)>& visit) {
  Band band;
  const auto close = [&] {
    if (!band.lefts.empty()) visit(band);
    band.lefts.clear();
    band.columns.clear();
  };
  stamps([&](const Stamp& stamp) {
    if (stamp.y != band.rows.begin) close();
    band.rows = {stamp.y, stamp.y + std::ssize(stamp.rows)};
    band.add(stamp, left, mask_of(columns.shifted(-stamp.x)));
  });
  close();
}

}  // namespace

int Stamp::population() const {
  const ByteSpan bytes(reinterpret_cast<const std::uint8_t*>(rows.data()), rows.size_bytes());
  return static_cast<int>(RowPiece{0, 0, bytes}.population());
}

Box Stamp::live() const {
  std::uint32_t across = 0;
  std::uint32_t down = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    across |= rows[row];
    down |= (rows[row] != 0 ? 1U : 0U) << row;
  }
  const auto range_of = [](std::uint32_t bits) {
    return Range{std::countr_zero(bits), 32 - std::countl_zero(bits)};
  };
  return Box{range_of(across), range_of(down)}.shifted(x, y);
}

void for_each_piece(const Stamps& stamps, Coord left, const Box& box,
                    const std::function<void(const RowPiece&)>& visit) {
  std::vector<std::uint64_t> words;
  for_each_band(stamps, left, box.x, [&](const Band& band) {
    const Range rows = band.rows.within(box.y);
    for (Coord y = rows.begin; y < rows.end; ++y) {
      for (std::size_t index = 0; index < band.lefts.size(); ++index) {
        const std::uint64_t word = band.columns[index][y - band.rows.begin];
        if (word != 0 || !words.empty()) words.push_back(word);
        const Coord end = band.lefts[index] + 64;
        if (words.empty() || (index + 1 < band.lefts.size() && band.lefts[index + 1] == end))
          continue;
        visit({end - 64 * std::ssize(words),
               y,
               {reinterpret_cast<const std::uint8_t*>(words.data()), 8 * words.size()}});
        words.clear();
      }
    }
  });
}

std::uint64_t checksum_of(const Stamps& stamps, Coord left) {
  std::uint64_t checksum = 0;
  for_each_band(stamps, left, whole_plane.x, [&](const Band& band) {
    std::array<std::uint64_t, 32> keys{};
    for (Coord row = 0; row < band.rows.size(); ++row)
      keys[row] = CellSummary::key_of_row(band.rows.begin + row);
    for (std::size_t index = 0; index < band.lefts.size(); ++index) {
      const auto& column = band.columns[index];
      std::uint32_t filled = 0;
      for (unsigned row = 0; row < 32; ++row) filled |= (column[row] != 0 ? 1U : 0U) << row;
      for (; filled != 0; filled &= filled - 1) {
        const int row = std::countr_zero(filled);
        checksum += CellSummary::hash_of_word(keys[row], band.lefts[index], column[row]);
      }
    }
  });
  return checksum;
}

std::uint32_t cells_from(const RowPiece& piece, Coord x) {
  const Coord offset = std::max<Coord>(0, x - piece.x);
  const std::uint64_t bits = RowPiece{0, 0, piece.bytes.subspan(offset / 8)}.word(0) >> offset % 8;
  return static_cast<std::uint32_t>(bits << std::max<Coord>(0, piece.x - x));
}

}  // namespace tessarun::life

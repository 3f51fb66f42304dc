#include "common/life/pieces.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

namespace tessarun::life {
namespace {

using PieceHead = std::array<Coord, 3>;

/// Cells further apart than this go in different pieces.
constexpr Coord widest_gap_cells = 512;

/// The bits of a word that lie in `range`, which overlaps 0 to 64.
std::uint64_t bits_in(Range range) {
  const Range inside = range.within({0, 64});
  return ~std::uint64_t{0} >> (64 - inside.size()) << inside.begin;
}

// The baseline of x86-64 has no such instruction, and counting without it is five times slower.
// The clone is chosen before TSan has started, which crashes it.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
[[gnu::target_clones("popcnt", "default")]]
#endif
std::uint64_t
count_cells(const RowPiece& piece, Range cells) {
  std::uint64_t count = 0;
  const Coord first = cells.begin / 64;
  const Coord last = (cells.end - 1) / 64;
  for (Coord index = first; index <= last; ++index) {
    std::uint64_t bits = piece.word(index);
    if (index == first || index == last) bits &= bits_in(cells.shifted(-64 * index));
    count += __builtin_popcountll(bits);
  }
  return count;
}

}  // namespace

Range nonzero_bytes(ByteSpan bytes) {
  const auto is_zero_word = [&](Coord at) {
    return RowPiece{0, 0, bytes.subspan(at, 8)}.word(0) == 0;
  };
  Range range{0, std::ssize(bytes)};
  while (range.size() >= 8 && is_zero_word(range.begin)) range.begin += 8;
  while (!range.empty() && bytes[range.begin] == 0) ++range.begin;
  while (range.size() >= 8 && is_zero_word(range.end - 8)) range.end -= 8;
  while (!range.empty() && bytes[range.end - 1] == 0) --range.end;
  return range;
}

RowPiece RowPiece::within(Range columns) const {
  const Range cells = columns.shifted(-x).within({0, 8 * std::ssize(bytes)});
  if (cells.empty()) return {x, y, {}};
  const Coord first = cells.begin / 8;
  return {x + 8 * first, y, bytes.subspan(first, divide_up(cells.end, 8) - first)};
}

Range RowPiece::live_cells() const {
  const Range live = nonzero_bytes(bytes);
  if (live.empty()) return {};
  return {x + 8 * live.begin + std::countr_zero(bytes[live.begin]),
          x + 8 * live.end - std::countl_zero(bytes[live.end - 1])};
}

std::uint64_t RowPiece::population() const { return population({x, x + 8 * std::ssize(bytes)}); }

std::uint64_t RowPiece::population(Range columns) const {
  const Range cells = columns.shifted(-x).within({0, 8 * std::ssize(bytes)});
  return cells.empty() ? 0 : count_cells(*this, cells);
}

void RowPiece::for_each_run(const std::function<void(Range)>& visit) const {
  std::uint64_t previous_cell = 0;
  bool in_run = false;
  Coord start = 0;
  for (Coord index = 0; index < words(); ++index) {
    const std::uint64_t bits = word(index);
    for (std::uint64_t changes = bits ^ (bits << 1 | previous_cell); changes != 0;
         changes &= changes - 1) {
      const Coord at = x + 64 * index + std::countr_zero(changes);
      if (in_run) visit({start, at});
      start = at;
      in_run = !in_run;
    }
    previous_cell = bits >> 63;
  }
  if (in_run) visit({start, x + 64 * words()});
}

void append_piece(Bytes& batch, const RowPiece& piece) {
  const Range live = nonzero_bytes(piece.bytes);
  if (live.empty()) return;
  const PieceHead head{piece.x + 8 * live.begin, piece.y, live.size()};
  batch.append(reinterpret_cast<const char*>(head.data()), sizeof head);
  batch.append(reinterpret_cast<const char*>(&piece.bytes[live.begin]), live.size());
}

std::vector<RowPiece> pieces_of(std::string_view batch) {
  std::vector<RowPiece> pieces;
  while (!batch.empty()) {
    PieceHead head{};
    batch.remove_prefix(batch.copy(reinterpret_cast<char*>(head.data()), sizeof head));
    const auto length = static_cast<std::size_t>(head[2]);
    if (length > batch.size()) throw std::logic_error("a batch of cells ends inside a piece");
    pieces.push_back(
        {head[0], head[1], {reinterpret_cast<const std::uint8_t*>(batch.data()), length}});
    batch.remove_prefix(length);
  }
  return pieces;
}

void for_each_row(std::span<const Bytes> batches, Range rows,
                  const std::function<void(const RowPiece&)>& visit) {
  std::vector<RowPiece> pieces;
  for (const Bytes& batch : batches)
    std::ranges::copy_if(pieces_of(batch), std::back_inserter(pieces),
                         [&](const RowPiece& piece) { return rows.contains(piece.y); });
  std::ranges::sort(pieces, {}, [](const RowPiece& piece) { return std::pair(piece.y, piece.x); });
  std::vector<std::uint8_t> joined;
  for (auto first = pieces.begin(); first != pieces.end();) {
    auto end = std::adjacent_find(first, pieces.end(), [](const RowPiece& a, const RowPiece& b) {
      return a.y != b.y || b.x > a.x + 8 * std::ssize(a.bytes) + widest_gap_cells;
    });
    if (end != pieces.end()) ++end;
    RowPiece row = *first;
    if (end - first > 1) {
      joined.clear();
      for (const RowPiece& piece : std::span(first, end)) {
        joined.resize((piece.x - row.x) / 8);
        joined.insert(joined.end(), piece.bytes.begin(), piece.bytes.end());
      }
      row.bytes = joined;
    }
    visit(row);
    first = end;
  }
}

void RunPacker::add(Range run, Coord y) {
  if (bytes_.empty() || y != y_ || run.begin < x_ || bytes_.size() >= batch_bytes ||
      run.begin > x_ + 8 * std::ssize(bytes_) + widest_gap_cells) {
    close_piece();
    x_ = run.begin - ((run.begin - left_) & 7);
    y_ = y;
  }
  const Range cells = run.shifted(-x_);
  bytes_.resize(std::max(std::ssize(bytes_), divide_up(cells.end, 8)));
  for (Coord byte = cells.begin / 8; 8 * byte < cells.end; ++byte) {
    bytes_[byte] |= static_cast<std::uint8_t>(bits_in(cells.shifted(-8 * byte)));
  }
}

void RunPacker::close_piece() {
  append_piece(batch_, {x_, y_, bytes_});
  bytes_.clear();
  if (batch_.size() < batch_bytes) return;
  deliver_(batch_);
  batch_.clear();
}

void RunPacker::finish() {
  close_piece();
  if (!batch_.empty()) deliver_(batch_);
  batch_.clear();
}

}  // namespace tessarun::life

#include "common/life/tuned/bit_rows.hpp"

#include <cstring>

namespace tessarun::life::tuned {
namespace {

std::uint64_t load_word(const std::uint8_t* from, std::size_t bytes = 8) {
  std::uint64_t word = 0;
  std::memcpy(&word, from, bytes);
  return word;
}

void store_word(std::uint64_t word, std::uint8_t* to) { std::memcpy(to, &word, sizeof word); }

}  // namespace

BitRows::BitRows(Coord width, Coord height, int halo_rows, Sides sides)
    : width_(width),
      pitch_(divide_up(width, 8)),
      halo_rows_(halo_rows),
      stored_rows_(height + 2 * halo_rows_),
      sides_(sides),
      is_small_(pitch_ * height < 1 << 20),
      pages_(pitch_ * stored_rows_),
      first_row_(pages_.data() + pitch_ * halo_rows),
      side_halos_(std::make_unique<std::uint64_t[]>(sides == Sides::halos ? 2 * stored_rows_ : 0)) {
}

std::uint64_t BitRows::cells_after(Coord y) const {
  if (sides_ == Sides::dead) return 0;
  return sides_ == Sides::wrapped ? first_cells(y) : *side_halo(Side::right, y);
}

std::uint64_t BitRows::cells_before(Coord y) const {
  if (sides_ == Sides::dead) return 0;
  return sides_ == Sides::wrapped ? last_cells(y) : *side_halo(Side::left, y);
}

std::uint64_t BitRows::first_cells(Coord y) const {
  const std::uint8_t* const cells = row(y);
  if (width_ >= 64) return load_word(cells);
  std::uint64_t word = load_word(cells, pitch_);
  for (Coord known = width_; known < 64; known *= 2) word |= word << known;
  return word;
}

std::uint64_t BitRows::last_cells(Coord y) const {
  const std::uint8_t* const cells = row(y);
  if (width_ >= 64) {
    const Coord spare_bits = 8 * pitch_ - width_;
    const std::uint64_t last = load_word(cells + pitch_ - 8);
    return spare_bits == 0 ? last : last << spare_bits | cells[pitch_ - 9] >> (8 - spare_bits);
  }
  std::uint64_t word = load_word(cells, pitch_) << (64 - width_);
  for (Coord known = width_; known < 64; known *= 2) word |= word >> known;
  return word;
}

void BitRows::read(Coord y, Range bytes, std::uint8_t* to) const {
  const std::uint8_t* const cells = row(y);
  const Coord whole_bytes = width_ / 8;
  if (bytes.begin < 0) store_word(cells_before(y) >> (64 + 8 * bytes.begin), to);
  const Range inside = bytes.within({0, whole_bytes});
  std::memcpy(to + (inside.begin - bytes.begin), cells + inside.begin, inside.size());
  if (bytes.end <= whole_bytes) return;

  const Coord odd_bits = width_ % 8;
  const std::uint64_t after = cells_after(y);
  std::uint8_t* const edge = to + (whole_bytes - bytes.begin);
  store_word(odd_bits == 0 ? after : cells[whole_bytes] | after << odd_bits, edge);
  edge[8] = static_cast<std::uint8_t>(after >> 56 >> (8 - odd_bits));
}

void BitRows::write(Coord y, Range bytes, const std::uint8_t* from) const {
  std::memcpy(row(y) + bytes.begin, from, bytes.size());
  if (bytes.end == pitch_)
    row(y)[pitch_ - 1] = from[bytes.size() - 1] & (0xff >> (8 * pitch_ - width_));
}

}  // namespace tessarun::life::tuned

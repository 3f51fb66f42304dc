#pragma once

// Outside the kernels, cells travel as pieces of rows: between ranks, and to and from files.

#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "common/io/bytes.hpp"
#include "common/life/geometry.hpp"

namespace tessarun::life {

using ByteSpan = std::span<const std::uint8_t>;

/// Cell x + i is bit i % 8 of byte i / 8. A board's pieces start a whole number of bytes from
/// Grid::left(), and the bits beyond its right edge are zero.
struct RowPiece {
  Coord x = 0;
  Coord y = 0;
  ByteSpan bytes;

  [[nodiscard]] Coord words() const { return divide_up(std::ssize(bytes), 8); }

  /// The cells from x + 64 * index.
  [[nodiscard]] std::uint64_t word(Coord index) const {
    std::uint64_t bits = 0;
    const std::size_t left = bytes.size() - 8 * index;
    if (left >= sizeof bits) {
      std::memcpy(&bits, &bytes[8 * index], sizeof bits);
    } else {
      std::memcpy(&bits, &bytes[8 * index], left);
    }
    return bits;
  }

  /// The bytes that have any of these columns.
  [[nodiscard]] RowPiece within(Range columns) const;

  /// From its first live cell to its last.
  [[nodiscard]] Range live_cells() const;

  [[nodiscard]] std::uint64_t population() const;
  [[nodiscard]] std::uint64_t population(Range columns) const;

  /// Calls `visit` on each run of live cells, from left to right.
  void for_each_run(const std::function<void(Range)>& visit) const;
};

/// From the first byte that is not zero to the last.
[[nodiscard]] Range nonzero_bytes(ByteSpan bytes);

/// A batch is a string of pieces, each as x, y and its length in eight bytes apiece, then its
/// bytes. The empty bytes at a piece's ends are left out, and so is an empty piece.
void append_piece(Bytes& batch, const RowPiece& piece);

/// The pieces point into `batch`.
[[nodiscard]] std::vector<RowPiece> pieces_of(std::string_view batch);

/// The batches' pieces in reading order, joined where they touch or nearly so. They must not
/// overlap.
void for_each_row(std::span<const Bytes> batches, Range rows,
                  const std::function<void(const RowPiece&)>& visit);

/// A batch is sent or written once it has about this size.
inline constexpr std::size_t batch_bytes = std::size_t{1} << 20;

using RunSink = std::function<void(Range run, Coord y)>;

/// Turns runs of live cells, in any order, into batches for a grid whose left() is `left`.
class RunPacker {
 public:
  RunPacker(Coord left, std::function<void(const Bytes&)> deliver)
      : left_(left), deliver_(std::move(deliver)) {}

  void add(Range run, Coord y);
  /// Delivers what is left.
  void finish();

 private:
  void close_piece();

  Coord left_;
  std::function<void(const Bytes&)> deliver_;
  Bytes batch_;
  Coord x_ = 0;
  Coord y_ = 0;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace tessarun::life

// The dense engine's cells, on their way in and out.

#include "worker/life/dense_engine.hpp"

namespace tessarun::worker {

using life::Box;
using life::Coord;
using life::Range;

void DenseEngine::for_each_band(const std::function<void(Range, int)>& visit) const {
  constexpr Coord band_rows = 16 * life::slab_rows;
  const Range rows = box_.y;
  threads().run(
      static_cast<int>(life::divide_up(rows.size(), band_rows)), [&](int band, int thread) {
        visit(Range{0, band_rows}.shifted(rows.begin + band * band_rows).within(rows), thread);
      });
}

void DenseEngine::add(std::string_view batch) {
  for (const life::RowPiece& whole : life::pieces_of(batch)) {
    const life::RowPiece piece = whole.within(box_.x);
    if (box_.y.contains(piece.y) && !piece.bytes.empty()) strip_->add(piece);
  }
}

// A row's random numbers come in a stream from its left end, so one rank makes all of a row.
bool DenseEngine::add_own_part(const life::Soup& soup) {
  if (partition_.columns > 1) return false;
  for_each_band([&](Range rows, int /*thread*/) {
    soup.make(rows, setup_.grid.left(), [&](const life::RowPiece& row) { strip_->add(row); });
  });
  return true;
}

void DenseEngine::clip(const Box& box) {
  const Bytes inside = copy(box);
  take_partition(partition_);
  for (life::RowPiece piece : life::pieces_of(inside)) {
    const Coord surplus = std::max<Coord>(0, piece.x + 8 * std::ssize(piece.bytes) - box.x.end);
    const auto last = static_cast<std::uint8_t>(piece.bytes.back() & 0xff >> surplus);
    piece.bytes = piece.bytes.first(piece.bytes.size() - 1);
    if (!piece.bytes.empty()) strip_->add(piece);
    strip_->add({piece.x + 8 * std::ssize(piece.bytes), piece.y, {&last, 1}});
  }
}

Bytes DenseEngine::copy(const Box& box) {
  const Box own = box.within(box_);
  Bytes batch;
  std::vector<std::uint8_t> scratch;
  for (Coord y = own.y.begin; !own.empty() && y < own.y.end; ++y)
    append_piece(batch, strip_->row(y, scratch).within(own.x));
  return batch;
}

life::CellSummary DenseEngine::summary(life::Detail detail) {
  std::vector<life::CellSummary> by_thread(threads().count());
  for_each_band([&](Range rows, int thread) {
    life::CellSummary part;
    std::vector<std::uint8_t> scratch;
    for (Coord y = rows.begin; y < rows.end; ++y) part.add(strip_->row(y, scratch), detail);
    by_thread[thread].merge(part);
  });
  life::CellSummary total;
  for (const life::CellSummary& part : by_thread) total.merge(part);
  return total;
}

Engine::Samples DenseEngine::sample(const life::View& view) {
  const Range rows = box_.y.within(view.rows());
  if (rows.empty()) return {};
  const Range lines = view.lines_of(rows);
  Samples samples{lines.begin, std::vector<double>(lines.size() * view.width_px)};
  threads().run(static_cast<int>(lines.size()), [&](int line, int /*thread*/) {
    const Range its_rows =
        Range{0, view.shrink}.shifted(view.top + (lines.begin + line) * view.shrink).within(rows);
    std::vector<std::uint8_t> scratch;
    for (Coord y = its_rows.begin; y < its_rows.end; ++y)
      view.count(strip_->row(y, scratch), std::span(samples.counts).subspan(line * view.width_px));
  });
  return samples;
}

std::vector<Coord> DenseEngine::live_bands(Range rows, Coord height) {
  std::vector<Coord> bands;
  std::vector<std::uint8_t> scratch;
  const Range own = box_.y.within(rows);
  for (Coord y = own.begin; y < own.end;) {
    const bool is_live = !strip_->row(y, scratch).live_cells().empty();
    if (is_live) bands.push_back((y - rows.begin) / height);
    y = is_live ? rows.begin + (bands.back() + 1) * height : y + 1;
  }
  return bands;
}

}  // namespace tessarun::worker

#include "common/life/files/rle_writer.hpp"

#include <fmt/format.h>

#include "common/life/files/pattern_file.hpp"

namespace tessarun::life {

RleWriter::RleWriter(const std::filesystem::path& path, Rule rule, const Grid& grid,
                     const Box& live, std::uint64_t generation)
    : file_(path), box_(grid.whole_or(live)), x_(box_.x.begin), y_(box_.y.begin) {
  text_ = fmt::format("#CXRLE Pos={},{} Gen={}\n", x_, y_, generation);
  if (grid.edge() == Edge::frozen) text_ += fmt::format("{}\n", frozen_border_comment);
  text_ += fmt::format("x = {}, y = {}, rule = {}{}\n", box_.x.size(), box_.y.size(),
                       rule_text(rule), grid_suffix(grid));
}

void RleWriter::add(const RowPiece& piece) {
  piece.for_each_run([&](Range run) {
    if (piece.y > y_) x_ = box_.x.begin;
    put(piece.y - y_, '$');
    put(run.begin - x_, 'b');
    put(run.size(), 'o');
    x_ = run.end;
    y_ = piece.y;
  });
  if (text_.size() < batch_bytes) return;
  file_.write(text_);
  text_.clear();
}

void RleWriter::commit() {
  put(1, '!');
  file_.write(text_ + "\n");
  file_.commit();
}

void RleWriter::put(Coord count, char tag) {
  constexpr std::size_t longest_line = 70;
  if (count == 0) return;
  const fmt::format_int number(count);
  const std::size_t digits = count == 1 ? 0 : number.size();
  if (line_length_ + digits + 1 > longest_line) {
    text_ += '\n';
    line_length_ = 0;
  }
  for (std::size_t index = 0; index < digits; ++index) text_ += number.data()[index];
  text_ += tag;
  line_length_ += digits + 1;
}

}  // namespace tessarun::life

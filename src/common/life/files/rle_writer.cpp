#include "common/life/files/rle_writer.hpp"

#include <fmt/format.h>

#include "common/life/files/pattern_file.hpp"
#include "common/life/notation.hpp"

namespace tessarun::life {

std::string rle_head(const Rule& rule, const Grid& grid, const Box& box, std::uint64_t generation,
                     bool is_b0_literal) {
  std::string text = fmt::format("#CXRLE Pos={},{} Gen={}\n", box.x.begin, box.y.begin, generation);
  text += comments_beyond_golly(grid, is_b0_literal);
  return text + fmt::format("x = {}, y = {}, rule = {}{}\n", box.x.size(), box.y.size(),
                            rule_text(rule), grid_suffix(grid));
}

void RleWriter::add(const RowPiece& piece) {
  piece.for_each_run([&](Range run) {
    if (piece.y > y_) x_ = left_;
    put(piece.y - y_, '$');
    put(run.begin - x_, 'b');
    put(run.size(), 'o');
    x_ = run.end;
    y_ = piece.y;
  });
}

std::string RleWriter::finish(std::optional<Coord> next_top) && {
  next_top ? put(*next_top - y_, '$') : put(1, '!');
  return std::move(text_ += '\n');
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

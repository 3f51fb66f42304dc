#include "common/life/files/pattern_file.hpp"

#include "common/life/files/readers.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::life {
namespace {

void refuse_look_alikes(const TextSource& text, const std::string& line, bool is_in_block) {
  if (line.size() > 2 && line.find_first_not_of("01,; \t") == std::string::npos)
    text.refuse("draw dead cells as . and live ones as O, with nothing between them");
  if (is_in_block) text.refuse("a file of #P blocks must start with #Life 1.05");
}

}  // namespace

Reader read_preamble(Reading& reading) {
  TextSource& text = reading.text;
  bool is_plaintext = false;
  bool has_block = false;
  bool is_at_top = true;
  bool has_text = false;
  while (!text.at_end()) {
    const std::string line = lower_case(text.peek_line());
    if (line.starts_with("[m2]")) return read_macrocell;
    if (line.starts_with("#life 1.0")) return read_life_10x;
    if (!line.empty() && !line.starts_with('#') && !line.starts_with('!')) {
      is_plaintext |= line.find_first_not_of(".ox* \t") == std::string::npos;
      refuse_look_alikes(text, line, is_plaintext && has_block);
      return is_plaintext && !is_rle_header(line) ? read_plaintext : read_rle;
    }
    const std::string comment = reading.take_comment();
    reading.blank_lines = comment.empty() ? reading.blank_lines + 1 : 0;
    if (line.starts_with("#mcell"))
      text.refuse(
          "MCell files are not supported; Golly can save one as RLE, which runs if its rule has "
          "two states and range 1");
    has_text |= !comment.empty();
    is_at_top &= !has_text || comment.starts_with("#CXRLE");
    is_plaintext |= line.starts_with('!');
    has_block |= line.starts_with("#p ");
    // In an RLE, older programs give a position after #R, and #G is no generation.
    const bool is_position = comment.starts_with("#R") && comment.find('/') == std::string::npos;
    if (!is_position && !comment.starts_with("#G")) reading.note_comment(comment, is_at_top);
  }
  if (!is_plaintext) throw InputError(text.path(), "the file holds no pattern");
  return read_plaintext;
}

std::string comments_beyond_golly(const Grid& grid, bool is_b0_literal) {
  // A frozen border implies the other.
  if (grid.edge() == Edge::frozen) return std::string(frozen_border_comment) + '\n';
  return is_b0_literal ? std::string(literal_b0_comment) + '\n' : "";
}

Pattern read_pattern(const std::filesystem::path& path, const RunSink& sink,
                     bool takes_late_cxrle) {
  Reading reading{TextSource(path), sink, takes_late_cxrle};
  read_preamble(reading)(reading);
  reading.pattern.text_checksum = reading.text.finish();
  return std::move(reading.pattern);
}

std::pair<Coord, Coord> placement_of(const Pattern& pattern, const Grid& grid) {
  if (pattern.origin) return *pattern.origin;
  if (grid.edge() == Edge::open) return {0, 0};
  const Box box = pattern.declared.value_or(pattern.live);
  const Box centred{Range::centred(box.x.size()), Range::centred(box.y.size())};
  if (!centred.empty() && grid.cells().contains(centred)) {
    return {centred.x.begin - box.x.begin, centred.y.begin - box.y.begin};
  }
  return {-(grid.x.size / 2), -(grid.y.size / 2)};
}

}  // namespace tessarun::life

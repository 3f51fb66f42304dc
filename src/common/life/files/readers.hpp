#pragma once

// The bodies of the formats, for pattern_file.cpp.

#include <vector>

#include "common/life/files/pattern_file.hpp"
#include "common/life/files/text_source.hpp"

namespace tessarun::life {

/// One pass over a file.
struct Reading {
  TextSource text;
  const RunSink& sink;
  bool takes_late_cxrle = false;
  Pattern pattern{};
  Coord blank_lines = 0;  ///< Those after the comments at the top.

  void add_run(Range run, Coord y);

  /// Refuses a state that is neither.
  [[nodiscard]] bool is_alive(Coord state) const;

  /// Whole numbers between blanks or commas. Refuses all but `count` of them, as not `what`.
  [[nodiscard]] std::vector<Coord> numbers(std::string_view words, std::size_t count,
                                           std::string_view what) const;

  /// The rest of the line. Refuses one that looks like cells drawn with #.
  std::string take_comment();

  /// Takes the rule, generation or position from a line that starts with # or !, if it has one.
  /// As in Golly, #CXRLE counts only in the lines that open the file.
  void note_comment(std::string_view line, bool is_at_top = false);

  [[noreturn]] void refuse_character(int character, std::string_view expected) const;
};

[[nodiscard]] bool is_rle_header(std::string_view line);

/// The line of sizes, if it comes next.
void read_rle_header(Reading& reading);

struct RleBody {
  Coord rows_ended = 0;
  bool is_closed = false;  ///< By its !.
  bool has_comments = false;
};

/// From the start of a row, which counts as row 0.
RleBody read_rle_body(Reading& reading);
void read_rle(Reading& reading);

using Reader = void (*)(Reading&);

/// Reads the comments at the top, up to the first line that shows the format.
[[nodiscard]] Reader read_preamble(Reading& reading);

void read_plaintext(Reading& reading);
/// Life 1.05 and 1.06.
void read_life_10x(Reading& reading);
void read_macrocell(Reading& reading);

}  // namespace tessarun::life

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "common/life/files/readers.hpp"
#include "common/life/notation.hpp"
#include "common/text/text.hpp"

namespace tessarun::life {
namespace {

void read_header(Reading& reading) {
  const std::string line = reading.text.take_line();
  const std::size_t rule_key = std::min(lower_case(line).find("rule"), line.size());
  std::string sizes = lower_case(line.substr(0, rule_key));
  std::erase_if(sizes, [](char character) { return character == ' ' || character == '\t'; });
  const auto y = sizes.find("y=");
  if (!sizes.starts_with("x=") || y == std::string_view::npos) {
    reading.text.refuse("the header should read like: x = 3, y = 3, rule = B3/S23");
  }
  reading.pattern.declared = {{0, reading.numbers(sizes.substr(2, y - 2), 1, "a width").front()},
                              {0, reading.numbers(sizes.substr(y + 2), 1, "a height").front()}};
  if (rule_key == line.size()) return;
  // As in Golly, the rule ends at a blank, unless that only spaces out its parts.
  std::istringstream words(
      line.substr(std::min(line.find_first_not_of(" \t=", rule_key + 4), line.size())));
  std::string rule;
  for (std::string word; words >> word; rule += word) {
    const bool goes_on =
        rule.empty() || word.starts_with('/') || rule.ends_with(':') ||
        (rule.ends_with('/') && word.find_first_not_of("BSbs012345678") == word.find(':')) ||
        (rule.ends_with(',') && std::isdigit(static_cast<unsigned char>(word.front())) != 0);
    if (!goes_on) break;
  }
  if (rule.ends_with(',')) rule.pop_back();
  reading.pattern.rule = rule;
}

[[noreturn]] void refuse_tag(const Reading& reading, int tag) {
  reading.refuse_character(tag,
                           fmt::format("RLE has b for dead cells, o for live ones, $ and !, and "
                                       "more states are not supported (the file's rule is {})",
                                       quoted_word(reading.pattern.rule)));
}

/// The state between two tags.
class RunDecoder {
 public:
  explicit RunDecoder(Reading& reading) : reading_(reading) {}

  void take_digit(int digit) {
    count_ = 10 * std::max<Coord>(count_, 0) + digit;
    if (count_ > longest_run) reading_.text.refuse("a count is over the limit of 10^12");
  }

  void take_tag(int tag) {
    if (count_ == 0) reading_.text.refuse("a count is 0");
    const Coord count = std::max<Coord>(count_, 1);
    count_ = no_count;
    if (tag == '$') {
      x_ = 0;
      y_ += count;
    } else {
      if (is_alive(tag)) reading_.add_run({x_, x_ + count}, y_);
      x_ += count;
    }
    if (std::max(x_, y_) > farthest_coord / 2) reading_.text.refuse("the pattern is too large");
  }

  [[nodiscard]] Coord rows_ended() const { return y_; }

  void require_no_count() const {
    if (count_ != no_count) reading_.text.refuse("a count is not followed by b, o or $");
  }

 private:
  static constexpr Coord no_count = -1;

  /// Golly writes . and capitals for the states of other rules, and some catalogues mark live cells
  /// x or y.
  [[nodiscard]] bool is_alive(int tag) const {
    if (tag == 'o' || tag == 'x' || tag == 'y') return true;
    if (tag == 'b' || tag == '.') return false;
    if (tag != 'A' && (tag < 'A' || tag > 'X' || !has_marked_states(reading_.pattern.rule)))
      refuse_tag(reading_, tag);
    return reading_.is_alive(tag - 'A' + 1);
  }

  Reading& reading_;
  Coord count_ = no_count;
  Coord x_ = 0;
  Coord y_ = 0;
};

}  // namespace

bool is_rle_header(std::string_view line) {
  return (line.starts_with('x') || line.starts_with('X')) &&
         line.find('=') != std::string_view::npos;
}

void read_rle_header(Reading& reading) {
  if (is_rle_header(reading.text.peek_line())) read_header(reading);
}

RleBody read_rle_body(Reading& reading) {
  TextSource& text = reading.text;
  bool has_comments = false;
  RunDecoder decoder(reading);
  int previous = '\n';
  int character = text.get();
  for (; character != '!' && character != TextSource::end; character = text.get()) {
    if (std::isdigit(character) != 0) {
      decoder.take_digit(character - '0');
    } else if (character == '#' && std::isspace(previous) != 0) {
      reading.take_comment();
      has_comments = true;
      character = '\n';
    } else if (character == ' ' || character == '\t') {
      // A count may go on after a line break, but numbers parted by blanks are some other format.
      if (std::isdigit(previous) != 0 && !text.peek_line().empty()) decoder.require_no_count();
    } else if (character != '\n') {
      decoder.take_tag(character);
    }
    previous = character;
  }
  decoder.require_no_count();
  return {decoder.rows_ended(), character == '!', has_comments};
}

void read_rle(Reading& reading) {
  read_rle_header(reading);
  const RleBody body = read_rle_body(reading);
  reading.pattern.note_end(body.rows_ended, body.is_closed);
}

}  // namespace tessarun::life

#include "common/life/files/readers.hpp"

#include <fmt/core.h>

#include "common/life/notation.hpp"
#include "common/text/text.hpp"

namespace tessarun::life {
namespace {

/// What follows `key`, up to a blank.
std::optional<std::string_view> value_after(std::string_view line, std::string_view key) {
  const auto at = line.find(key);
  if (at == std::string_view::npos) return std::nullopt;
  line = trimmed(line.substr(at + key.size()));
  return line.substr(0, line.find_first_of(" \t"));
}

}  // namespace

void Reading::add_run(Range run, Coord y) {
  pattern.live.include({run, {y, y + 1}});
  const auto cells = static_cast<double>(run.size());
  pattern.population += cells;
  pattern.patches = std::max({pattern.patches, cells / 32, pattern.population / (32 * 32)});
  if (sink) sink(run, y);
}

bool Reading::is_alive(Coord state) const {
  if (state == 0 || state == 1) return state == 1;
  const std::string rule = quoted_word(pattern.rule);
  if (state < 0 || !has_marked_states(pattern.rule)) {
    text.refuse(
        fmt::format("a cell has state {}, and patterns of more than two states are not "
                    "supported (the file's rule is {})",
                    state, rule));
  }
  if (state == wall_state) {
    text.refuse(
        fmt::format("under {}, state {} is a wall that kills its neighbours, and no rule of "
                    "two states can stand for that",
                    rule, state));
  }
  return state % 2 == 1;
}

std::vector<Coord> Reading::numbers(std::string_view words, std::size_t count,
                                    std::string_view what) const {
  const auto refuse = [&] {
    text.refuse(fmt::format("{} is not {}", quoted_word(trimmed(words)), what));
  };
  std::vector<Coord> values;
  for (std::string_view rest = words; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t,"));
    rest.remove_prefix(std::max<std::size_t>(1, word.size()));
    if (word.empty()) continue;
    const auto value = integer_within(word, -farthest_coord / 2, farthest_coord / 2);
    if (!value) refuse();
    values.push_back(*value);
  }
  if (values.size() != count) refuse();
  return values;
}

std::string Reading::take_comment() {
  std::string line = text.take_line();
  if (line.find_first_not_of("#.") == std::string::npos && line.find('.') != std::string::npos) {
    text.refuse("# starts a comment; draw live cells with O or *");
  }
  return line;
}

void Reading::note_comment(std::string_view line, bool is_at_top) {
  const auto take_generation = [this](std::string_view digits) {
    const auto generation = integer_within(digits, 0, last_generation);
    if (!generation)
      text.refuse(fmt::format("the generation {} is not from 0 to 10^18", quoted_word(digits)));
    pattern.generation = *generation;
  };
  const std::string_view tag = line.substr(0, line.find_first_of(" \t"));
  if (tag == "#CXRLE" && !is_at_top && !takes_late_cxrle) {
    pattern.has_late_cxrle = true;
  } else if (tag == "#CXRLE") {
    if (const auto generation = value_after(line, "Gen=")) take_generation(*generation);
    if (const auto position = value_after(line, "Pos=")) {
      const std::vector<Coord> xy = numbers(*position, 2, "a position X,Y");
      pattern.origin = {xy[0], xy[1]};
    }
  } else if (tag == "#G") {
    take_generation(*value_after(line, tag));
  } else if (tag == "#r" || tag == "#R" || lower_case(tag) == "!rule:") {
    pattern.rule = *value_after(line, tag);
  } else if (line == frozen_border_comment) {
    pattern.is_frozen = true;
  } else if (line == literal_b0_comment) {
    pattern.is_b0_literal = true;
  }
}

void Reading::refuse_character(int character, std::string_view expected) const {
  text.refuse(fmt::format("{} does not belong here; {}",
                          quoted_word(std::string(1, static_cast<char>(character))), expected));
}

}  // namespace tessarun::life

#include "common/life/rule.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::life {
namespace {

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::uint16_t take_counts(std::string_view& text) {
  unsigned counts = 0;
  for (; !text.empty() && text.front() >= '0' && text.front() <= '8'; text.remove_prefix(1)) {
    counts |= 1U << (text.front() - '0');
  }
  return static_cast<std::uint16_t>(counts);
}

std::optional<Rule> rule_from(std::string_view text) {
  if (text == "life") return Rule{};
  // A half without a letter is whichever the other is not; with neither, survival comes first.
  const bool has_letter = text.starts_with('b') || text.starts_with('s');
  const bool birth_first =
      take(text, "b") || (!take(text, "s") && text.find('s') != std::string_view::npos);
  const std::uint16_t first = take_counts(text);
  const bool has_slash = take(text, "/") || take(text, "_");
  const bool has_second = take(text, birth_first ? "s" : "b") || has_slash;
  const std::uint16_t second = take_counts(text);
  if (!text.empty() || !(has_letter || has_second)) return std::nullopt;
  return birth_first ? Rule{first, second} : Rule{second, first};
}

std::string_view unsupported_topology(std::string_view suffix) {
  if (suffix.starts_with('k')) return "a Klein bottle";
  if (suffix.starts_with('c')) return "a cross-surface";
  if (suffix.starts_with('s')) return "a sphere";
  return suffix.find_first_of("+-") != std::string_view::npos ? "shifted" : "unknown";
}

}  // namespace

Rule parse_rule(std::string_view text) {
  const std::string_view name = text.substr(0, text.find(':'));
  if (const auto rule = rule_from(lower_case(name))) return *rule;
  throw InputError(
      fmt::format("the rule {} is not supported; a rule gives counts of 0 to 8 "
                  "neighbours for birth and survival, as B3/S23 does",
                  quoted_word(name)));
}

Grid parse_grid(std::string_view text) {
  const auto colon = text.find(':');
  if (colon == std::string_view::npos) return {};
  const std::string suffix = lower_case(text.substr(colon + 1));
  if (suffix.empty()) return {};
  const std::string_view sides = std::string_view(suffix).substr(1);
  const auto comma = sides.find(',');
  const auto width = integer_within(sides.substr(0, comma), 0, longest_side);
  const auto height = integer_within(sides.substr(comma + 1), 0, longest_side);
  if (width && height && (suffix.front() == 't' || suffix.front() == 'p')) {
    return Grid::with(suffix.front() == 't' ? Edge::wrap : Edge::dead, *width, *height);
  }
  throw InputError(
      fmt::format("the grid {} is {}, which is not supported; the grids are :TW,H "
                  "(a torus or tube) and :PW,H (dead edges), with sides up to {}",
                  quoted_word(text.substr(colon)), unsupported_topology(suffix), longest_side));
}

std::string rule_text(Rule rule) {
  std::string text;
  for (const bool alive : {false, true}) {
    text += alive ? "/S" : "B";
    for (int count = 0; count <= 8; ++count) {
      if (rule.next_state(alive, count)) text += std::to_string(count);
    }
  }
  return text;
}

std::string grid_suffix(const Grid& grid) {
  if (grid.edge() == Edge::open) return "";
  return fmt::format(":{}{},{}", grid.edge() == Edge::wrap ? 'T' : 'P', grid.x.size, grid.y.size);
}

std::string_view name_of(Edge edge) {
  constexpr std::array<std::string_view, 4> names{"open", "torus", "dead", "frozen"};
  return names.at(static_cast<std::size_t>(edge));
}

}  // namespace tessarun::life

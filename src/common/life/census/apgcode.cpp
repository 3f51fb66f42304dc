#include "common/life/census/apgcode.hpp"

#include <fmt/core.h>

#include <map>

namespace tessarun::life::census {
namespace {

constexpr std::string_view wechsler_digits = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr std::size_t longest_code = 1280;

void append_blanks(std::string& text, int count) {
  for (; count > 39; count -= 39) text += "yz";
  if (count >= 4) text += {'y', wechsler_digits[count - 4]};
  if (count > 0 && count < 4) text += "0wx"[count - 1];
}

/// Extended Wechsler format: strips of five rows, with a digit for each column.
std::string wechsler_text(const Shape& shape) {
  std::map<Cell, unsigned> columns;
  for (const auto [y, x] : shape) columns[{y / 5, x}] |= 1U << y % 5;
  std::string text;
  Cell next;
  for (const auto& [place, bits] : columns) {
    for (; next.y < place.y; next = {next.y + 1, 0}) text += 'z';
    append_blanks(text, place.x - next.x);
    text += wechsler_digits[bits];
    next.x = place.x + 1;
  }
  return text;
}

}  // namespace

std::vector<Orientation> symmetries_of(const Rule& rule) {
  std::vector<Orientation> found;
  std::ranges::copy_if(orientations, std::back_inserter(found),
                       [&](const Orientation& turn) { return turn.preserves(rule); });
  return found;
}

std::string apgcode_of(const Cycle& cycle, const RulePair& rules,
                       const std::vector<Orientation>& symmetries) {
  const bool is_still = cycle.period() == 1 && cycle.shift == Cell{};
  const std::string kind =
      is_still ? fmt::format("s{}", cycle.phases.front().size())
               : fmt::format("{}{}", cycle.shift == Cell{} ? 'p' : 'q', cycle.period());
  std::string best;
  for (const Orientation& turn : symmetries) {
    for (int phase = 0; phase < cycle.period(); phase += rules[0] == rules[1] ? 1 : 2) {
      if (cycle.phases[phase].size() > 5 * longest_code) continue;
      Shape shape = cycle.phases[phase];
      for (Cell& cell : shape)
        cell = {turn.yx * cell.x + turn.yy * cell.y, turn.xx * cell.x + turn.xy * cell.y};
      std::ranges::sort(shape);
      normalise(shape);
      std::string text = wechsler_text(shape);
      if (best.empty() || text.size() < best.size() || (text.size() == best.size() && text < best))
        best = std::move(text);
    }
  }
  return best.empty() || best.size() > longest_code ? "ov_" + kind : "x" + kind + "_" + best;
}

}  // namespace tessarun::life::census

#include "common/life/rule.hpp"

namespace tessarun::life {

Rule::Rule(Totals totals, Neighbourhood neighbourhood) {
  for (unsigned block = 0; block < block_count; ++block) {
    const std::uint64_t counts = (block & centre_bit) != 0 ? totals.survival : totals.birth;
    const int neighbours = std::popcount(block & static_cast<unsigned>(neighbourhood));
    table_[block / 64] |= (counts >> neighbours & 1) << block % 64;
  }
}

std::optional<Totals> Rule::totals(Neighbourhood counted) const {
  Totals found{0, 0};
  for (unsigned block = 0; block < block_count; ++block) {
    if (!next_state(block)) continue;
    ((block & centre_bit) != 0 ? found.survival : found.birth) |=
        static_cast<std::uint16_t>(1U << std::popcount(block & static_cast<unsigned>(counted)));
  }
  return Rule(found, counted) == *this ? std::optional(found) : std::nullopt;
}

RulePair without_b0(const Rule& rule) {
  if (!rule.fills_void()) return {rule, rule};
  constexpr unsigned full = block_count - 1;
  if (rule.next_state(full)) {
    const Rule inverse =
        Rule::tabulated([&](unsigned block) { return !rule.next_state(block ^ full); });
    return {inverse, inverse};
  }
  return {Rule::tabulated([&](unsigned block) { return !rule.next_state(block); }),
          Rule::tabulated([&](unsigned block) { return rule.next_state(block ^ full); })};
}

unsigned Orientation::of_block(unsigned block) const {
  const auto bit_at = [](int x, int y) { return 4 - 3 * y - x; };
  unsigned turned = 0;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x)
      turned |= (block >> bit_at(x, y) & 1) << bit_at(xx * x + xy * y, yx * x + yy * y);
  }
  return turned;
}

bool Orientation::preserves(const Rule& rule) const {
  return rule == Rule::tabulated([&](unsigned block) { return rule.next_state(of_block(block)); });
}

}  // namespace tessarun::life

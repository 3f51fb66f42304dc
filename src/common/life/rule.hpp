#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <optional>

namespace tessarun::life {

// A block is a cell and its neighbours as nine bits: NW is 256, then N, NE, W and so on to SE, 1.
inline constexpr unsigned block_count = 512;
inline constexpr unsigned centre_bit = 16;

/// The bits of a block that count.
enum class Neighbourhood : std::uint16_t {
  moore = 0b111'101'111,
  hexagonal = 0b110'101'011,
  von_neumann = 0b010'101'010,
};

/// Bit n says what happens with n live neighbours. The default is Conway's.
struct Totals {
  std::uint16_t birth = 1U << 3;
  std::uint16_t survival = 1U << 2 | 1U << 3;
};

/// Any rule of two states and range 1: the next state for each block.
class Rule {
 public:
  Rule() : Rule(Totals{}) {}
  explicit Rule(Totals totals, Neighbourhood neighbourhood = Neighbourhood::moore);

  [[nodiscard]] static Rule tabulated(const auto& next_state_of) {
    Rule rule(Totals{0, 0});
    for (unsigned block = 0; block < block_count; ++block)
      rule.table_[block / 64] |= std::uint64_t{next_state_of(block) ? 1U : 0U} << block % 64;
    return rule;
  }

  [[nodiscard]] bool next_state(unsigned block) const {
    return (table_[block / 64] >> block % 64 & 1) != 0;
  }
  /// B0: empty space does not stay empty.
  [[nodiscard]] bool fills_void() const { return next_state(0); }
  /// If it only counts those neighbours.
  [[nodiscard]] std::optional<Totals> totals(Neighbourhood counted = Neighbourhood::moore) const;

  auto operator<=>(const Rule&) const = default;

  void serialize(auto& archive, unsigned /*version*/) {
    for (std::uint64_t& word : table_) archive& word;
  }

 private:
  std::array<std::uint64_t, block_count / 64> table_{};
};

/// The rules that lead on from an even and from an odd generation.
using RulePair = std::array<Rule, 2>;

/// Golly's way with B0: the cells are kept inverted whenever empty space is alive, so that neither
/// of the pair has B0. Any other rule is its own pair.
[[nodiscard]] RulePair without_b0(const Rule& rule);

/// A turn or a reflection: (x, y) goes to (xx x + xy y, yx x + yy y).
struct Orientation {
  int xx = 1;
  int xy = 0;
  int yx = 0;
  int yy = 1;

  [[nodiscard]] unsigned of_block(unsigned block) const;
  [[nodiscard]] bool preserves(const Rule& rule) const;

  auto operator<=>(const Orientation&) const = default;
};

}  // namespace tessarun::life

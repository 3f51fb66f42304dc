#pragma once

// Circuits for Conway's rule. Include this inside a target region, after sheet_kernel.hpp.

#include "common/life/tuned/logic.hpp"

namespace tessarun::life::tuned {

/// B3/S23 in 8 three-input operations. The last four tables were found by search, and published at
/// binary-banter.github.io/game-of-life.
///
/// An operation overwrites its first input, so values pass through chains that last two or three
/// rows. Each chain keeps a register, by turns. Left to itself, GCC nearly doubles the copies.
template <class Lanes>
class TernaryConway {
 public:
  using Vector = typename Lanes::Vector;

  static constexpr int columns = 2;
  static constexpr int phases = 6;

  explicit TernaryConway(RuleTerms /*terms*/) {}

  template <int Phase>
  [[gnu::always_inline]] void take(const Vector* cells, Vector* next) {
    constexpr int now = (Phase + 2) % 2;
    start<Phase>(left_.carry[now], cells[0]);
    start<Phase>(left_.cell[now], cells[1]);
    start<Phase>(right_.cell[now], cells[2]);
    start<Phase>(right_.carry[now], cells[3]);
    next[0] = take<Phase>(left_, right_.cell[now]);
    next[1] = take<Phase>(right_, left_.cell[now]);
  }

 private:
  struct Column {
    Vector ones[3];   ///< Of a row's three cells; a row later, of those and the next row's sides.
    Vector twos[3];   ///< Of a row's three cells.
    Vector carry[2];  ///< The outer neighbour, then the twos of the second sum.
    Vector cell[2];
  };

  template <int Phase>
  [[gnu::always_inline]] static void start(Vector& chain, Vector value) {
    if constexpr (Phase < 0) {
      chain = value;
    } else {
      Lanes::overwrite(chain, value);
    }
  }

  template <int Table>
  [[gnu::always_inline]] static void apply(Vector& a, Vector b, Vector c) {
    a = Lanes::template ternary<Table>(a, b, c);
  }

  template <int Phase>
  [[gnu::always_inline]] static Vector take(Column& column, Vector inner) {
    constexpr int below = (Phase + 3) % 3;
    constexpr int middle = (Phase + 5) % 3;
    constexpr int above = (Phase + 4) % 3;
    constexpr int now = (Phase + 2) % 2;
    Vector& outer = column.carry[now];
    start<Phase>(column.ones[below], column.cell[now]);
    apply<sum_table>(column.ones[below], outer, inner);
    start<Phase>(column.twos[below], inner);
    apply<carry_table>(column.twos[below], column.ones[below], outer);
    if constexpr (Phase == -2) return Vector{};
    apply<sum_table>(column.ones[middle], outer, inner);
    apply<carry_table>(outer, column.ones[middle], inner);
    if constexpr (Phase == -1) return Vector{};

    Vector& first = column.ones[above];
    Vector& second = column.carry[1 - now];
    Vector& third = column.twos[above];
    apply<0x3e>(first, column.ones[below], column.cell[1 - now]);
    apply<0x3d>(second, first, column.cell[1 - now]);
    apply<0x85>(third, second, column.twos[below]);
    apply<0x58>(third, first, second);
    return third;
  }

  Column left_{};
  Column right_{};
};

/// TernaryConway with two of its operations as three XORs. Zen 4 starts two vector operations a
/// cycle, but only one with three inputs that have all just been computed.
template <class Lanes>
class MixedConway {
 public:
  using Vector = typename Lanes::Vector;

  static constexpr int columns = 2;
  static constexpr int phases = 6;

  explicit MixedConway(RuleTerms /*terms*/) {}

  template <int Phase>
  [[gnu::always_inline]] void take(const Vector* cells, Vector* next) {
    next[0] = left_.take(cells[0], cells[1], cells[2]);
    next[1] = right_.take(cells[3], cells[2], cells[1]);
  }

 private:
  /// As of the row before.
  struct Column {
    Vector cell;
    Vector ones;
    Vector twos;
    Vector twos_above;
    Vector partial_ones;  ///< Of its sides and the ones above.
    Vector carry;

    [[gnu::always_inline]] Vector take(Vector outer, Vector centre, Vector inner) {
      using L = Logic<Lanes>;
      const Vector sides = outer ^ inner;
      const Column below{centre, sides ^ centre, L::template apply<0xd8>(outer, centre, sides),
                         twos,   sides ^ ones,   L::template apply<0xca>(sides, ones, inner)};
      const Vector first = L::template apply<0x3e>(partial_ones, below.ones, cell);
      const Vector second = L::template apply<0x3d>(carry, first, cell);
      const Vector third = L::template apply<0x85>(twos_above, second, below.twos);
      *this = below;
      return L::template apply<0x58>(third, first, second);
    }
  };

  Column left_{};
  Column right_{};
};

/// B3/S23 in 19 two-input operations.
template <class Lanes>
class BinaryConway {
 public:
  using Vector = typename Lanes::Vector;

  static constexpr int columns = 1;
  static constexpr int phases = 6;

  explicit BinaryConway(RuleTerms /*terms*/) {}

  template <int Phase>
  [[gnu::always_inline]] void take(const Vector* cells, Vector* next) {
    const Sum below = Logic<Lanes>::add(cells[0], cells[2], cells[1]);
    const Sum low = Logic<Lanes>::add(above_.ones, sides_.ones, below.ones);
    // Two or three neighbours means that exactly one of the four twos is set.
    const Vector one_two = ((above_.twos | below.twos) ^ (sides_.twos | low.twos)) &
                           ((above_.twos | sides_.twos) ^ (below.twos | low.twos));
    *next = one_two & (low.ones | cell_);
    above_ = middle_;
    middle_ = below;
    sides_ = {cells[0] ^ cells[2], cells[0] & cells[2]};
    cell_ = cells[1];
  }

 private:
  using Sum = typename Logic<Lanes>::Sum;

  Sum above_{};
  Sum middle_{};
  Sum sides_{};
  Vector cell_{};
};

}  // namespace tessarun::life::tuned

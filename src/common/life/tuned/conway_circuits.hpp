#pragma once

// Circuits for Conway's rule. Include this inside a target region, after sheet_kernel.hpp.
//
// The rule asks only whether a cell has two or three neighbours, so these never form the whole
// population, and are shorter than those of other rules. They compute the same function; which is
// fastest depends on whether the CPU has logic of three inputs, and on its rate.

#include "common/life/tuned/logic.hpp"

namespace tessarun::life::tuned {

/// The last four of 8 three-input operations for B3/S23. `so_far` sums the ones of the row above
/// and the cell's sides. The tables were found by search, and published at
/// binary-banter.github.io/game-of-life.
template <class Lanes, class Vector = typename Lanes::Vector,
          class Sum = typename Logic<Lanes>::Sum>
[[gnu::always_inline]] inline Vector conway_state(Sum so_far, Vector twos_above, Sum below,
                                                  Vector cell) {
  const Vector first = Lanes::template ternary<0x3e>(so_far.ones, below.ones, cell);
  const Vector second = Lanes::template ternary<0x3d>(so_far.twos, first, cell);
  const Vector third = Lanes::template ternary<0x85>(twos_above, second, below.twos);
  return Lanes::template ternary<0x58>(third, first, second);
}

/// That circuit, with its registers chosen by hand.
///
/// An operation overwrites its first input, so values pass through chains that last two or three
/// rows. Each chain keeps a register, by turns. Left to itself, GCC nearly doubles the copies.
template <class Lanes>
class TernaryConway {
 public:
  using Vector = typename Lanes::Vector;

  static constexpr int columns = 2;
  static constexpr int phases = 6;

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
/// cycle, but only one with three inputs that have all just been computed. Trading a third
/// operation for XORs is slower, and so is this circuit where three inputs run at the full rate.
template <class Lanes>
class MixedConway {
 public:
  using Vector = typename Lanes::Vector;

  static constexpr int columns = 2;
  static constexpr int phases = 6;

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
      using Sum = typename Logic<Lanes>::Sum;
      const Vector sides = outer ^ inner;
      const Column below{
          centre, sides ^ centre, Lanes::template ternary<0xd8>(outer, centre, sides),
          twos,   sides ^ ones,   Lanes::template ternary<0xca>(sides, ones, inner)};
      const Vector next = conway_state<Lanes>(Sum{partial_ones, carry}, twos_above,
                                              Sum{below.ones, below.twos}, cell);
      *this = below;
      return next;
    }
  };

  Column left_{};
  Column right_{};
};

/// B3/S23 in 16 two-input operations, found by a random walk over equivalent circuits. Adjacent
/// columns share the sum of their two cells, and every two rows share the sum of their counts.
template <class Lanes>
class BinaryConway {
 public:
  using Vector = typename Lanes::Vector;

  static constexpr int columns = 2;
  static constexpr int phases = 4;

  /// The columns pair their rows by turns, so that their state fits in 16 registers.
  template <int Phase>
  [[gnu::always_inline]] void take(const Vector* cells, Vector* next) {
    next[0] = left_.template take<Phase % 2 == 0>(L::add(cells[1], cells[2], cells[0]), cells[4]);
    next[1] = right_.template take<Phase % 2 != 0>(L::add(cells[1], cells[2], cells[3]), cells[5]);
  }

  using L = Logic<Lanes>;
  using Sum = typename L::Sum;

  /// A count of up to six cells. Its half is rounded up.
  struct Pair {
    Vector is_odd;
    Vector half_is_odd;
    Vector is_one_to_four;
  };

  [[gnu::always_inline]] static Pair pair_of(Sum one, Sum other) {
    const Vector one_two = one.twos ^ other.twos;
    const Vector half_is_odd = one_two ^ (one.ones | other.ones);
    return {one.ones ^ other.ones, half_is_odd, (half_is_odd ^ other.twos) | one_two};
  }

  /// A cell lives if its block of nine holds three, or four with itself: in both, the half is two.
  [[gnu::always_inline]] static Vector next_state(Pair pair, Sum third, Vector cell) {
    // These two are of the pair plus the third row's ones.
    const Vector half_is_odd = pair.half_is_odd ^ L::and_not(third.ones, pair.is_odd);
    const Vector is_one_to_four = pair.is_one_to_four ^ L::and_not(half_is_odd, pair.half_is_odd);
    return L::and_not((pair.is_odd ^ third.ones) | cell, half_is_odd ^ third.twos) & is_one_to_four;
  }

 private:
  struct Column {
    Sum above;
    Sum middle;
    Pair pair;

    template <bool StartsPair>
    [[gnu::always_inline]] Vector take(Sum below, Vector cell) {
      if constexpr (StartsPair) pair = pair_of(middle, below);
      const Vector next = next_state(pair, StartsPair ? above : below, cell);
      above = middle;
      middle = below;
      return next;
    }
  };

  Column left_{};
  Column right_{};
};

}  // namespace tessarun::life::tuned

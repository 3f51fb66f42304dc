#pragma once

// Rules as logic on vectors. Include this inside a target region, after sheet_kernel.hpp.
//
// `Lanes` provides Vector, and where the CPU has it `ternary<table>(a, b, c)`: any function of
// three bits, as bit 4a + 2b + c of the table.

#include "common/life/tuned/sheet_kernel.hpp"

namespace tessarun::life::tuned {

template <class Lanes>
struct Logic {
  using Vector = typename Lanes::Vector;

  static constexpr bool has_ternary = requires(Vector bits) {
    Lanes::template ternary<0>(bits, bits, bits);
  };

  /// A count from 0 to 3.
  struct Sum {
    Vector ones;
    Vector twos;
  };

  [[gnu::always_inline]] static Sum add(Vector a, Vector b, Vector c) {
    if constexpr (has_ternary) {
      // The carry is found from the sum, so that each operation may overwrite an input.
      const Vector ones = Lanes::template ternary<0x96>(a, b, c);
      return {ones, Lanes::template ternary<0xb2>(b, ones, c)};
    } else {
      return {a ^ b ^ c, (a & b) | ((a ^ b) & c)};
    }
  }

  [[gnu::always_inline]] static Vector select(Vector mask, Vector yes, Vector no) {
    if constexpr (has_ternary) return Lanes::template ternary<0xe2>(yes, mask, no);
    return no ^ ((no ^ yes) & mask);
  }

  /// a ^ (b & c)
  [[gnu::always_inline]] static Vector add_product(Vector a, Vector b, Vector c) {
    if constexpr (has_ternary) return Lanes::template ternary<0x78>(a, b, c);
    return a ^ (b & c);
  }
};

// A circuit goes down a column. take() is given each row's three cells in turn, and returns the
// next state of the cell in the row before, which means nothing for the first two rows.

/// B3/S23 in 8 three-input operations. The last four tables were found by search, and published at
/// binary-banter.github.io/game-of-life. Here they are reordered: an operation overwrites its first
/// input, so that is one which is not needed again.
template <class Lanes>
struct TernaryConway {
  using Vector = typename Lanes::Vector;
  using Sum = typename Logic<Lanes>::Sum;

  static constexpr int columns = 2;

  struct Column {
    Vector above_twos;
    Sum middle;
    Sum five;  ///< The ones of the row above, and the two neighbours in the middle row.
    Vector cell;
  };

  explicit TernaryConway(RuleTerms /*terms*/) {}

  [[gnu::always_inline]] static Vector take(Column& column, Vector left, Vector centre,
                                            Vector right) {
    const Sum below = Logic<Lanes>::add(centre, left, right);
    const Vector first = Lanes::template ternary<0x3e>(column.five.ones, below.ones, column.cell);
    const Vector second = Lanes::template ternary<0x3d>(column.five.twos, first, column.cell);
    const Vector third = Lanes::template ternary<0x85>(column.above_twos, second, below.twos);
    column = {column.middle.twos, below, Logic<Lanes>::add(column.middle.ones, left, right),
              centre};
    return Lanes::template ternary<0x58>(third, first, second);
  }
};

/// B3/S23 in 19 two-input operations.
template <class Lanes>
struct BinaryConway {
  using Vector = typename Lanes::Vector;
  using Sum = typename Logic<Lanes>::Sum;

  static constexpr int columns = 1;

  struct Column {
    Sum above;
    Sum middle;
    Sum sides;
    Vector cell;
  };

  explicit BinaryConway(RuleTerms /*terms*/) {}

  [[gnu::always_inline]] static Vector take(Column& column, Vector left, Vector centre,
                                            Vector right) {
    const Sum below = Logic<Lanes>::add(left, right, centre);
    const Sum low = Logic<Lanes>::add(column.above.ones, column.sides.ones, below.ones);
    // Two or three neighbours means that exactly one of the four twos is set.
    const Vector one_two = ((column.above.twos | below.twos) ^ (column.sides.twos | low.twos)) &
                           ((column.above.twos | column.sides.twos) ^ (below.twos | low.twos));
    const Vector next = one_two & (low.ones | column.cell);
    column = {column.middle, below, {left ^ right, left & right}, centre};
    return next;
  }
};

template <class Lanes>
using ConwayCircuit =
    std::conditional_t<Logic<Lanes>::has_ternary, TernaryConway<Lanes>, BinaryConway<Lanes>>;

/// A rule that is known only at run time, from its RuleTerms.
template <class Lanes>
class GeneralCircuit {
 public:
  using Vector = typename Lanes::Vector;
  using Sum = typename Logic<Lanes>::Sum;

  static constexpr int columns = 1;

  struct Column {
    Sum above;
    Sum middle;
    Vector cell;
  };

  explicit GeneralCircuit(RuleTerms terms) {
    for (int term = 0; term < term_count; ++term) terms_[term] = Vector{} - (terms >> term & 1U);
  }

  [[gnu::always_inline]] Vector take(Column& column, Vector left, Vector centre,
                                     Vector right) const {
    using L = Logic<Lanes>;
    const Sum below = L::add(left, right, centre);
    const Sum low = L::add(column.above.ones, column.middle.ones, below.ones);
    const Sum high = L::add(column.above.twos, column.middle.twos, below.twos);
    const Vector ones = low.ones;
    const Vector twos = low.twos ^ high.ones;
    const Vector fours = L::add_product(high.twos, low.twos, high.ones);
    const Vector eights = high.twos & ~fours;

    const Vector cell = column.cell;
    column = {column.middle, below, centre};
    const Vector with0 = L::add_product(terms_[0], ones, factor(1, cell));
    const Vector with2 = L::add_product(factor(2, cell), ones, factor(3, cell));
    const Vector with4 = L::add_product(factor(4, cell), ones, factor(5, cell));
    const Vector with6 = L::add_product(factor(6, cell), ones, factor(7, cell));
    const Vector with8 = L::add_product(factor(8, cell), ones, terms_[18]);
    const Vector under_eight = L::add_product(L::add_product(with0, twos, with2), fours,
                                              L::add_product(with4, twos, with6));
    return L::add_product(under_eight, eights, with8);
  }

 private:
  static constexpr int term_count = 19;

  /// What multiplies the product of the bits that are set in `block`.
  [[gnu::always_inline]] [[nodiscard]] Vector factor(int block, Vector cell) const {
    return Logic<Lanes>::add_product(terms_[2 * block], cell, terms_[2 * block + 1]);
  }

  Vector terms_[term_count];
};

}  // namespace tessarun::life::tuned

#pragma once

// Rules as logic on vectors. Include this inside a target region, after sheet_kernel.hpp.
//
// `Lanes` provides Vector, and where the CPU has it `ternary<table>(a, b, c)`: any function of
// three bits, as bit 4a + 2b + c of the table; and `overwrite(a, b)`, a copy into a's own register.

#include "common/life/tuned/sheet_kernel.hpp"

namespace tessarun::life::tuned {

inline constexpr int sum_table = 0x96;
/// The carry of a sum of three, from one of them, the sum's low bit, and another.
inline constexpr int carry_table = 0xb2;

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
      const Vector ones = Lanes::template ternary<sum_table>(a, b, c);
      return {ones, Lanes::template ternary<carry_table>(b, ones, c)};
    } else {
      return {a ^ b ^ c, (a & b) | ((a ^ b) & c)};
    }
  }

  [[gnu::always_inline]] static Vector select(Vector mask, Vector yes, Vector no) {
    if constexpr (has_ternary) return Lanes::template ternary<0xe2>(yes, mask, no);
    return no ^ ((no ^ yes) & mask);
  }

  /// Any function of three bits, as for `ternary`. Without that, the compiler folds the constants.
  template <int Table>
  [[gnu::always_inline]] static Vector apply(Vector a, Vector b, Vector c) {
    if constexpr (has_ternary) return Lanes::template ternary<Table>(a, b, c);
    const auto of_c = [c](int pair) __attribute__((always_inline)) {
      return select(c, Vector{} - (Table >> (2 * pair + 1) & 1U),
                    Vector{} - (Table >> 2 * pair & 1U));
    };
    return select(a, select(b, of_c(3), of_c(2)), select(b, of_c(1), of_c(0)));
  }

  /// a ^ (b & c)
  [[gnu::always_inline]] static Vector add_product(Vector a, Vector b, Vector c) {
    if constexpr (has_ternary) return Lanes::template ternary<0x78>(a, b, c);
    return a ^ (b & c);
  }

  /// (a & b) ^ c
  [[gnu::always_inline]] static Vector product_plus(Vector a, Vector b, Vector c) {
    if constexpr (has_ternary) return Lanes::template ternary<0x6a>(a, b, c);
    return (a & b) ^ c;
  }
};

// A circuit goes down `columns` adjacent columns. take<Phase>() is given each row's cells in turn,
// with one more at either side, and gives the next state of the row before, except for the
// first two rows, whose phases are -2 and -1. The others count from 0, modulo its `phases`.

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

template <class Lanes>
using ConwayCircuit =
    std::conditional_t<Logic<Lanes>::has_ternary, TernaryConway<Lanes>, BinaryConway<Lanes>>;

/// The populations of the 3x3 blocks down one column, in 8 three-input operations.
template <class Lanes>
class BlockCounter {
 public:
  using Vector = typename Lanes::Vector;

  struct Block {
    Vector cell;
    Vector ones;
    Vector twos;
    Vector fours;
    Vector eights;
  };

  [[gnu::always_inline]] Block take(const Vector* cells) {
    using L = Logic<Lanes>;
    const Sum below = L::add(cells[0], cells[2], cells[1]);
    const Sum low = L::add(above_.ones, middle_.ones, below.ones);
    const Sum high = L::add(above_.twos, middle_.twos, below.twos);
    const Vector fours = L::add_product(high.twos, low.twos, high.ones);
    const Block block{cell_, low.ones, low.twos ^ high.ones, fours, high.twos & ~fours};
    above_ = middle_;
    middle_ = below;
    cell_ = cells[1];
    return block;
  }

 private:
  using Sum = typename Logic<Lanes>::Sum;

  Sum above_{};
  Sum middle_{};
  Vector cell_{};
};

/// A rule that is compiled in: a table of the population's low bits for dead cells, and one for
/// live.
template <class Lanes, Rule Fixed>
class FixedCircuit {
 public:
  using Vector = typename Lanes::Vector;

  static constexpr int columns = 1;
  static constexpr int phases = 3;

  explicit FixedCircuit(RuleTerms /*terms*/) {}

  template <int Phase>
  [[gnu::always_inline]] void take(const Vector* cells, Vector* next) {
    using L = Logic<Lanes>;
    const auto block = counter_.take(cells);
    *next =
        L::select(block.cell, L::template apply<live_table>(block.fours, block.twos, block.ones),
                  L::template apply<dead_table>(block.fours, block.twos, block.ones));
    if constexpr (flips != 0)
      *next ^= L::template apply<flips>(block.eights, block.cell, block.ones);
  }

 private:
  static constexpr int dead_table = Fixed.birth & 0xff;
  // A live cell counts itself, so low bits of 0 mean seven neighbours.
  static constexpr int live_table = (Fixed.survival << 1 & 0xff) | (Fixed.survival >> 7 & 1);
  // Eight neighbours have the low bits of none.
  static constexpr int flips = ((Fixed.birth ^ Fixed.birth >> 8) & 1) << 4 |
                               ((Fixed.survival ^ Fixed.survival >> 8) & 1) << 7;

  BlockCounter<Lanes> counter_;
};

/// A rule that is known only at run time, from its RuleTerms.
template <class Lanes>
class GeneralCircuit {
 public:
  using Vector = typename Lanes::Vector;

  static constexpr int columns = 1;
  static constexpr int phases = 3;

  explicit GeneralCircuit(RuleTerms terms) {
    for (int term = 0; term < term_count; ++term) terms_[term] = Vector{} - (terms >> term & 1U);
  }

  template <int Phase>
  [[gnu::always_inline]] void take(const Vector* cells, Vector* next) {
    using L = Logic<Lanes>;
    const auto block = counter_.take(cells);
    const Vector cell = block.cell;
    const Vector ones = block.ones;
    const Vector twos = block.twos;
    // Horner's scheme, so that nearly every operation adds to the result of the one before.
    const Vector both = ones & cell;
    const auto add_terms = [&](Vector sum, int first) __attribute__((always_inline)) {
      sum = L::add_product(sum, cell, terms_[first + 1]);
      sum = L::add_product(sum, ones, terms_[first + 2]);
      return L::add_product(sum, both, terms_[first + 3]);
    };
    const Vector with_fours =
        add_terms(L::product_plus(add_terms(terms_[12], 12), twos, terms_[8]), 8);
    const Vector without = L::product_plus(add_terms(terms_[4], 4), twos, terms_[0]);
    const Vector low_terms =
        L::add_product(L::add_product(without, ones, terms_[2]), both, terms_[3]);
    const Vector with_eights =
        L::add_product(L::add_product(terms_[16], cell, terms_[17]), ones, terms_[18]);
    *next = L::add_product(L::add_product(low_terms, block.fours, with_fours), block.eights,
                           with_eights);
  }

 private:
  static constexpr int term_count = 19;

  Vector terms_[term_count];
  BlockCounter<Lanes> counter_;
};

}  // namespace tessarun::life::tuned

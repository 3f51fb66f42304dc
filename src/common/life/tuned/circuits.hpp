#pragma once

// Circuits for any rule. Include this inside a target region, after sheet_kernel.hpp.
//
// They are bit-sliced: each bit of a vector is another cell. Full adders sum each row's three cells
// once, and three such sums give the four bits of a block's population. A compiled rule looks those
// up in truth tables. Any other is evaluated as a polynomial over GF(2), its algebraic normal form,
// which brings the total to 27 three-input operations.

#include "common/life/tuned/logic.hpp"

namespace tessarun::life::tuned {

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

/// A rule that is compiled in: tables of the population's low bits, for dead and for live cells.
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

#pragma once

// Logic on vectors. Include this inside a target region, after sheet_kernel.hpp.
//
// `Lanes` provides Vector, and where the CPU has it `ternary<table>(a, b, c)`: any function of
// three bits, as bit 4a + 2b + c of the table; and `overwrite(a, b)`, a copy into a's own register.
// It may provide `and_not(a, b)`, where the compiler would spend an operation on a shared ~b.
//
// A circuit goes down `columns` adjacent columns. take<Phase>() is given each row's cells in turn,
// with one more at either side, and after them the columns' cells of the row before. It gives the
// next state of that row, except for the first two rows, whose phases are -2 and -1. The others
// count from 0, modulo its `phases`.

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

  [[gnu::always_inline]] static Vector and_not(Vector a, Vector b) {
    if constexpr (requires { Lanes::and_not(a, b); }) return Lanes::and_not(a, b);
    return a & ~b;
  }

  [[gnu::always_inline]] static Vector select(Vector mask, Vector yes, Vector no) {
    if constexpr (has_ternary) return Lanes::template ternary<0xe2>(yes, mask, no);
    return no ^ ((no ^ yes) & mask);
  }
};

}  // namespace tessarun::life::tuned

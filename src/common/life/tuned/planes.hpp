#pragma once

// A SheetKernel over any `Lanes`. Include this inside a target region, after sheet_kernel.hpp.

#include "common/life/tuned/circuits.hpp"

namespace tessarun::life::tuned {

template <class Lanes>
class Planes {
 public:
  static SheetKernel kernel(bool is_conway) {
    return {bytes, Lanes::chunk_rows, to_planes, from_planes,
            is_conway ? step<ConwayCircuit<Lanes>> : step<GeneralCircuit<Lanes>>};
  }

 private:
  using Vector = typename Lanes::Vector;

  static constexpr int bytes = sizeof(Vector);
  static constexpr int stride = vectors_per_row * bytes;

  /// For planes -1 to 8. In memory the order is 0, the spare vector, 7, then 1 to 6.
  static constexpr int offset_of(int plane) {
    if (plane == -1) return 2 * bytes - 1;
    if (plane == 8) return 1;
    return plane == 0 ? 0 : (plane % 7 + 2) * bytes;
  }

  [[gnu::always_inline]] static Vector load(const std::uint8_t* from) {
    Vector bits;
    __builtin_memcpy(&bits, from, bytes);
    return bits;
  }

  [[gnu::always_inline]] static void store(Vector bits, std::uint8_t* to) {
    __builtin_memcpy(to, &bits, bytes);
  }

  [[gnu::always_inline]] static void store_plane(Vector bits, std::uint8_t* row, int plane) {
    store(bits, row + offset_of(plane));
    // Volatile, because reading the byte back leaves the vector units free, and extracting it does
    // not.
    const volatile std::uint8_t* const stored = row + offset_of(plane);
    if (plane == 0) row[bytes] = stored[0] >> 1;
    if (plane == 7) row[2 * bytes - 1] = static_cast<std::uint8_t>(stored[bytes - 1] << 1);
  }

  /// Swaps bit i of vector k with bit k of vector i, in every byte.
  [[gnu::always_inline]] static void transpose(Vector (&vectors)[8]) {
#pragma GCC unroll 3
    for (int stage = 0; stage < 3; ++stage) {
      const int distance = 1 << stage;
      const Vector low = Vector{} + ~std::uint64_t{0} / ((1U << distance) + 1);
#pragma GCC unroll 8
      for (int index = 0; index < 8; ++index) {
        if ((index & distance) != 0) continue;
        const Vector first = vectors[index];
        const Vector second = vectors[index + distance];
        vectors[index] = Logic<Lanes>::select(low, first, second << distance);
        vectors[index + distance] = Logic<Lanes>::select(low, first >> distance, second);
      }
    }
  }

  static void to_planes(std::uint8_t* row, int count) {
    for (; count > 0; --count, row += stride) {
      Vector vectors[8];
      for (int index = 0; index < 8; ++index) vectors[index] = load(row + index * bytes);
      transpose(vectors);
      for (int plane = 0; plane < 8; ++plane) store_plane(vectors[plane], row, plane);
    }
  }

  static void from_planes(std::uint8_t* row, int count, std::uint8_t* any) {
    Vector seen[8] = {};
    for (; count > 0; --count, row += stride) {
      Vector vectors[8];
      for (int plane = 0; plane < 8; ++plane) vectors[plane] = load(row + offset_of(plane));
      transpose(vectors);
      for (int index = 0; index < 8; ++index) {
        store(vectors[index], row + index * bytes);
        seen[index] |= vectors[index];
      }
    }
    for (int index = 0; index < 8; ++index) store(seen[index], any + index * bytes);
  }

  /// Shows a row to the columns from plane `First`, and with `Writes` stores the row before it.
  template <class Circuit, int First, bool Writes, bool Masked>
  [[gnu::always_inline]] static void take_row(const Circuit& circuit,
                                              typename Circuit::Column* columns,
                                              const std::uint8_t* from, std::uint8_t* to,
                                              const std::uint8_t* const* mask) {
    Vector cells[Circuit::columns + 2];
#pragma GCC unroll 8
    for (int index = 0; index < Circuit::columns + 2; ++index) {
      cells[index] = load(from + offset_of(First - 1 + index));
    }
#pragma GCC unroll 8
    for (int index = 0; index < Circuit::columns; ++index) {
      const Vector old = columns[index].cell;
      Vector next = circuit.take(columns[index], cells[index], cells[index + 1], cells[index + 2]);
      if constexpr (Masked)
        next = Logic<Lanes>::select(load(*mask + offset_of(First + index)), next, old);
      if constexpr (Writes) store_plane(next, to, First + index);
    }
  }

  /// Goes down a few planes at a time, so that each row's sums are found once and stay in
  /// registers.
  template <class Circuit, bool Masked, int First = 0>
  [[gnu::always_inline]] static void sweep(const std::uint8_t* from, std::uint8_t* to, int count,
                                           const std::uint8_t* const* masks,
                                           const Circuit& circuit) {
    // Values live for two or three rows, so after six each is back in its register without a copy.
    constexpr int unrolled_rows = 6;
    typename Circuit::Column columns[Circuit::columns] = {};
    take_row<Circuit, First, false, false>(circuit, columns, from - stride, to, masks);
    take_row<Circuit, First, false, false>(circuit, columns, from, to, masks);
    const auto write_row = [&](std::ptrdiff_t row) __attribute__((always_inline)) {
      take_row<Circuit, First, true, Masked>(circuit, columns, from + (row + 1) * stride,
                                             to + row * stride, Masked ? masks + row : nullptr);
    };
    std::ptrdiff_t row = 0;
    for (; row + unrolled_rows <= count; row += unrolled_rows) {
#pragma GCC unroll 6
      for (int ahead = 0; ahead < unrolled_rows; ++ahead) write_row(row + ahead);
    }
    for (; row < count; ++row) write_row(row);
    if constexpr (First + Circuit::columns < 8) {
      sweep<Circuit, Masked, First + Circuit::columns>(from, to, count, masks, circuit);
    }
  }

  template <class Circuit>
  static void step(const std::uint8_t* from, std::uint8_t* to, int count,
                   const std::uint8_t* const* masks, RuleTerms terms) {
    const Circuit circuit(terms);
    if (masks == nullptr) {
      sweep<Circuit, false>(from, to, count, masks, circuit);
    } else {
      sweep<Circuit, true>(from, to, count, masks, circuit);
    }
  }
};

}  // namespace tessarun::life::tuned

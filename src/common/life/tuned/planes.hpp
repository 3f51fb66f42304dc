#pragma once

// A SheetKernel over any `Lanes`. Include this inside a target region, after sheet_kernel.hpp.
//
// An 8 x 8 transpose of the bits in each byte turns a row into planes and back. A generation sweeps
// down one or two planes at a time, and feeds each row to a circuit that keeps the sums of the rows
// above in registers. A 512-bit store can cost as much as four logic operations, so each result is
// stored once and no sum ever is.
//
// Invariant: a row's spare vector holds the shifted end bytes of its planes 0 and 7.

#include "common/life/tuned/conway_circuits.hpp"

namespace tessarun::life::tuned {

template <class Lanes>
class Planes {
 public:
  /// Conway's rule has a circuit that is compiled in, and takes two planes at a time.
  template <template <class> class Conway>
  static SheetKernel kernel(const RulePair& rules) {
    SheetKernel made{bytes,       Lanes::chunk_rows,   to_planes,
                     from_planes, step<Conway<Lanes>>, population};
    if (rules == RulePair{}) return made;
    made.step = step_by_sweep;
    made.sweeps = circuit::sweeps_of(rules, {Lanes::isa, stride});
    return made;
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
    copy_end(row, plane);
  }

  [[gnu::always_inline]] static void copy_end(std::uint8_t* row, int plane) {
    // Volatile, because reading the byte back, unlike extracting it, leaves the vector units free.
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

  /// The ones in each 16 bits.
  [[gnu::always_inline]] static Vector count_bits(Vector bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    bits = (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f;
    return (bits + (bits >> 8)) & 0x00ff00ff00ff00ff;
  }

  /// Adds two vectors to `sum`, and returns the carry.
  [[gnu::always_inline]] static Vector carry(Vector& sum, Vector one, Vector other) {
    const auto both = Logic<Lanes>::add(sum, one, other);
    sum = both.ones;
    return both.twos;
  }

  /// Carry-save adders leave one vector in eight to be counted (Harley and Seal; see Mula, Kurz and
  /// Lemire, 2018).
  static std::uint64_t population(const std::uint8_t* row, int count,
                                  const std::uint8_t* const* masks) {
    static_assert(Lanes::chunk_rows * 8 * 64 < 60'000, "a word's count must fit 16 bits");
    Vector ones{};
    Vector twos{};
    Vector fours{};
    Vector eights{};
    for (int index = 0; index < count; ++index, row += stride) {
      Vector pairs[4];
#pragma GCC unroll 4
      for (int pair = 0; pair < 4; ++pair) {
        const int even = offset_of(2 * pair);
        const int odd = offset_of(2 * pair + 1);
        pairs[pair] = carry(ones, load(row + even) & load(masks[index] + even),
                            load(row + odd) & load(masks[index] + odd));
      }
      const Vector first = carry(twos, pairs[0], pairs[1]);
      eights += count_bits(carry(fours, first, carry(twos, pairs[2], pairs[3])));
    }
    const Vector counts =
        (eights << 3) + (count_bits(fours) << 2) + (count_bits(twos) << 1) + count_bits(ones);
    std::uint64_t total = 0;
    for (int word = 0; word < bytes / 8; ++word) total += counts[word] * 0x0001000100010001 >> 48;
    return total;
  }

  /// Goes down a few planes from `First`, so that each row's sums are found once, in registers.
  template <class Circuit, bool Masked, int First>
  class Sweep {
   public:
    [[gnu::always_inline]] static void run(const std::uint8_t* from, std::uint8_t* to, int count,
                                           const std::uint8_t* const* masks) {
      Circuit circuit;
      Vector unused[columns];
      take<-2>(circuit, from - stride, unused);
      take<-1>(circuit, from, unused);
      for (std::ptrdiff_t row = 0; write_rows<0>(circuit, from + row * stride, to + row * stride,
                                                 Masked ? masks + row : nullptr, count - row);) {
        row += phases;
      }
      if constexpr (First + columns < 8)
        Sweep<Circuit, Masked, First + columns>::run(from, to, count, masks);
    }

   private:
    static constexpr int columns = Circuit::columns;
    static constexpr int phases = Circuit::phases;

    template <int Phase>
    [[gnu::always_inline]] static void take(Circuit& circuit, const std::uint8_t* row,
                                            Vector* next) {
      Vector cells[2 * columns + 2] = {};
#pragma GCC unroll 4
      for (int index = 0; index < columns + 2; ++index)
        cells[index] = load(row + offset_of(First - 1 + index));
      if constexpr (Phase >= 0) {
#pragma GCC unroll 2
        for (int index = 0; index < columns; ++index)
          cells[columns + 2 + index] = load(row - stride + offset_of(First + index));
      }
      circuit.template take<Phase>(cells, next);
    }

    /// Those from `Phase` to the last phase, or up to `count`. Returns whether any remain.
    template <int Phase>
    [[gnu::always_inline]] static bool write_rows(Circuit& circuit, const std::uint8_t* from,
                                                  std::uint8_t* to,
                                                  const std::uint8_t* const* masks,
                                                  std::ptrdiff_t count) {
      Vector next[columns];
      take<Phase>(circuit, from + (Phase + 1) * stride, next);
#pragma GCC unroll 2
      for (int index = 0; index < columns; ++index) {
        if constexpr (Masked) {
          const int offset = offset_of(First + index);
          next[index] = Logic<Lanes>::select(load(masks[Phase] + offset), next[index],
                                             load(from + Phase * stride + offset));
        }
        store_plane(next[index], to + Phase * stride, First + index);
      }
      if (count == Phase + 1) return false;
      if constexpr (Phase + 1 < phases)
        return write_rows<Phase + 1>(circuit, from, to, masks, count);
      return true;
    }
  };

  template <class Circuit>
  static void step(const std::uint8_t* from, std::uint8_t* to, int count,
                   const std::uint8_t* const* masks, const circuit::Sweep* /*sweep*/) {
    if (masks == nullptr) {
      Sweep<Circuit, false, 0>::run(from, to, count, masks);
    } else {
      Sweep<Circuit, true, 0>::run(from, to, count, masks);
    }
  }

  static void step_by_sweep(const std::uint8_t* from, std::uint8_t* to, int count,
                            const std::uint8_t* const* masks, const circuit::Sweep* sweep) {
    for (int plane = 0; plane < 8; ++plane) {
      (*sweep)(from + offset_of(plane), to + offset_of(plane), count, from + offset_of(plane - 1),
               from + offset_of(plane + 1));
    }
    for (int row = 0; row < count; ++row, from += stride, to += stride) {
      for (int plane = 0; masks != nullptr && plane < 8; ++plane) {
        const int at = offset_of(plane);
        store(Logic<Lanes>::select(load(masks[row] + at), load(to + at), load(from + at)), to + at);
      }
      copy_end(to, 0);
      copy_end(to, 7);
    }
  }
};

}  // namespace tessarun::life::tuned

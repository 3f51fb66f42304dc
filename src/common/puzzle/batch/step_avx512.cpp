#include "common/puzzle/batch/layout.hpp"
#include "common/system/isa_targets.hpp"

TESSARUN_BEGIN_AVX512

#include "common/puzzle/batch/step.hpp"

namespace tessarun::puzzle::batch {
namespace {

/// Sixteen states at a time. Up to 32 colours, every look-up is a permutation of registers.
struct Avx512Lanes {
  using Vector = Word __attribute__((vector_size(64)));
  using Mask = __mmask16;
  static constexpr int width = 16;

  static __m512i raw(Vector value) { return reinterpret_cast<__m512i>(value); }
  static Vector typed(__m512i value) { return reinterpret_cast<Vector>(value); }

  static Vector load(const Word* from) { return typed(_mm512_loadu_si512(from)); }
  static void store(Vector value, Word* to) { _mm512_storeu_si512(to, raw(value)); }
  static Vector splat(int value) { return typed(_mm512_set1_epi32(value)); }
  static Vector gather(const Word* table, Vector index) {
    return typed(_mm512_i32gather_epi32(raw(index), table, sizeof(Word)));
  }
  static Vector moved(Vector bits, int from, int to) {
    return typed(_mm512_rolv_epi32(raw(bits), raw(splat(to - from))));
  }
  static Vector bit_index(Vector bit) { return ~typed(_mm512_lzcnt_epi32(raw(bit))) & 31; }
  static Mask nonzero(Vector value) { return _mm512_test_epi32_mask(raw(value), raw(value)); }
  static Mask nonzero(Vector value, Mask within) {
    return _mm512_mask_test_epi32_mask(within, raw(value), raw(value));
  }
  static Vector where_equal(Vector value, int wanted, Vector yes, Vector no) {
    return value == splat(wanted) ? yes : no;
  }

  /// One compression of the lane numbers serves all the words, at half the cost of one for each.
  class Packer {
   public:
    // The form that zeroes the other lanes waits for its register's old value on Zen 4, which
    // chains each round to the one before.
    explicit Packer(Mask keep)
        : lanes_(_mm512_mask_compress_epi32(numbers(), keep, numbers())),
          count_(__builtin_popcount(keep)) {}
    [[nodiscard]] Vector pack(Vector value) const {
      return typed(_mm512_permutexvar_epi32(lanes_, raw(value)));
    }
    [[nodiscard]] int count() const { return count_; }

   private:
    static __m512i numbers() {
      return _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    }

    __m512i lanes_;
    int count_;
  };

  // From a table of so many entries, by the index's low bits.
  static Vector from_16(const Word* table, Vector index) {
    return typed(_mm512_permutexvar_epi32(raw(index), raw(load(table))));
  }
  static Vector from_32(const Word* table, Vector index) {
    return typed(_mm512_permutex2var_epi32(raw(load(table)), raw(index), raw(load(table + 16))));
  }

  /// From a table of `blocks` times 32 entries.
  [[gnu::always_inline]] static Vector permute(const Word* table, int blocks, Vector index) {
    Vector entry = from_32(table, index);
    for (int block = 1; block < blocks; ++block) {
      entry = index >= splat(32 * block) ? from_32(table + 32 * block, index) : entry;
    }
    return entry;
  }

  [[gnu::always_inline]] static Vector fits(const FitTable& table, int word, bool interior,
                                            const Corner<Avx512Lanes>& corner) {
    if (corner.colour_bits <= 3) return permute(table.fits + word * key_count(3), 2, corner.key());
    if (!has_side_masks(corner.colour_bits)) {
      return MemoryLookups<Avx512Lanes>::fits(table, word, interior, corner);
    }
    const SideMasks& masks = table.side_masks[word];
    const auto by_turns = [&](auto look_up) __attribute__((always_inline)) {
      Vector slots = splat(0);
      for (int turn = 0; turn < (interior ? 4 : 1); ++turn) {
        slots |= look_up(masks.north[turn].data(), corner.north(0)) &
                 look_up(masks.west[turn].data(), corner.west(0));
      }
      return slots;
    };
    return corner.colour_bits == 4 ? by_turns(from_16) : by_turns(from_32);
  }

  /// XORs the upper half of each turn of the slot's ring with the colours to match. The turn that
  /// fits is left with zero there, so it is the minimum.
  [[gnu::always_inline]] static Move<Avx512Lanes> move(const MoveTable& table, int words,
                                                       bool interior, Vector slot,
                                                       const Corner<Avx512Lanes>& corner) {
    const Vector take = permute(table.take, words, slot);
    const Vector ring = permute(table.ring, words, slot);
    if (!interior) return {take, ring};
    const Vector pair = corner.north(24) | corner.west(16);
    // Bit 15 is above any colour. It lets the preferred turn win where two turns fit.
    const auto other_turn = [&](__m512i turn) __attribute__((always_inline)) {
      return raw((typed(turn) ^ pair) | 0x8000);
    };
    return {take,
            typed(_mm512_min_epu32(
                _mm512_min_epu32(raw(ring ^ pair), other_turn(_mm512_rol_epi32(raw(ring), 8))),
                _mm512_min_epu32(other_turn(_mm512_rol_epi32(raw(ring), 16)),
                                 other_turn(_mm512_rol_epi32(raw(ring), 24)))))};
  }
};

}  // namespace
}  // namespace tessarun::puzzle::batch

TESSARUN_END_TARGET

namespace tessarun::puzzle::batch {

Step avx512_step(const Level& level) { return select_step<Avx512Lanes>(level); }

}  // namespace tessarun::puzzle::batch

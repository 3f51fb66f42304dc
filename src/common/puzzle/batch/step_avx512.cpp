#include "common/base/isa_targets.hpp"
#include "common/puzzle/batch/layout.hpp"

TESSARUN_BEGIN_AVX512

#include "common/puzzle/batch/memory_lookups.hpp"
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
    explicit Packer(Mask keep)
        : lanes_(_mm512_maskz_compress_epi32(
              keep, _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))),
          count_(__builtin_popcount(keep)) {}
    [[nodiscard]] Vector pack(Vector value) const {
      return typed(_mm512_permutexvar_epi32(lanes_, raw(value)));
    }
    [[nodiscard]] int count() const { return count_; }

   private:
    __m512i lanes_;
    int count_;
  };

  /// From a table of 32 entries, by the index's low five bits.
  static Vector permute(const Word* table, Vector index) {
    return typed(_mm512_permutex2var_epi32(raw(load(table)), raw(index), raw(load(table + 16))));
  }

  /// From a table of `blocks` times 32 entries.
  [[gnu::always_inline]] static Vector permute(const Word* table, int blocks, Vector index) {
    Vector entry = permute(table, index);
    for (int block = 1; block < blocks; ++block) {
      entry = index >= splat(32 * block) ? permute(table + 32 * block, index) : entry;
    }
    return entry;
  }

  [[gnu::always_inline]] static Vector fits(const TableView& table, int word, bool interior,
                                            int colour_bits, Vector north, Vector west) {
    if (colour_bits <= 3) {
      return permute(table.fits + word * key_count(3), 2, (north << splat(colour_bits)) | west);
    }
    if (colour_bits > 5) {
      return MemoryLookups<Avx512Lanes>::fits(table, word, interior, colour_bits, north, west);
    }
    const SideMasks& masks = table.side_masks[word];
    Vector slots = splat(0);
    for (int turn = 0; turn < (interior ? 4 : 1); ++turn) {
      slots |= permute(masks.north[turn].data(), north) & permute(masks.west[turn].data(), west);
    }
    return slots;
  }

  [[gnu::always_inline]] static Vector take(const TableView& table, int words, Vector slot) {
    return permute(table.take, words, slot);
  }

  /// XORs each turn of the slot's ring with the colours to match. The turn that fits is left with
  /// zero in its upper half, so it is the minimum, and with the change in its lower half.
  [[gnu::always_inline]] static Vector change(const TableView& table, int words, bool interior,
                                              int /*colour_bits*/, Vector slot, Vector north,
                                              Vector west) {
    const Vector ring = permute(table.ring, words, slot);
    const Vector pair = (north << 8) | west;
    if (!interior) return ring ^ pair;
    const Vector pairs = (pair << 16) | pair;
    const __m512i other_turn =
        _mm512_min_epu32(raw(typed(_mm512_rol_epi32(raw(ring), 8)) ^ pairs),
                         _mm512_min_epu32(raw(typed(_mm512_rol_epi32(raw(ring), 16)) ^ pairs),
                                          raw(typed(_mm512_rol_epi32(raw(ring), 24)) ^ pairs)));
    // Bit 15 is above any colour. It lets the preferred turn win where two turns fit.
    return typed(_mm512_min_epu32(raw(ring ^ pairs), raw(typed(other_turn) | 0x8000)));
  }
};

}  // namespace
}  // namespace tessarun::puzzle::batch

TESSARUN_END_TARGET

namespace tessarun::puzzle::batch {

Step avx512_step(const Level& level) { return select_step<Avx512Lanes>(level); }

}  // namespace tessarun::puzzle::batch

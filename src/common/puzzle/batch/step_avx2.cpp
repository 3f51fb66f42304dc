#include <array>
#include <cstring>

#include "common/puzzle/batch/layout.hpp"
#include "common/puzzle/batch/list_layout.hpp"
#include "common/system/isa_targets.hpp"

namespace tessarun::puzzle::batch {
namespace {

/// For each mask of eight lanes, the numbers of its lanes in ascending order.
alignas(32) constexpr auto lanes_of_mask = [] {
  std::array<std::array<Word, 8>, 256> table{};
  for (unsigned mask = 0; mask < 256; ++mask) {
    int count = 0;
    for (Word lane = 0; lane < 8; ++lane) {
      if ((mask >> lane & 1U) != 0) table[mask][count++] = lane;
    }
  }
  return table;
}();

}  // namespace
}  // namespace tessarun::puzzle::batch

TESSARUN_BEGIN_AVX2

#include "common/puzzle/batch/list_step.hpp"
#include "common/puzzle/batch/step.hpp"

namespace tessarun::puzzle::batch {
namespace {

struct Avx2Lanes : MemoryLookups<Avx2Lanes> {
  using Vector = Word __attribute__((vector_size(32)));
  using Mask = unsigned;
  static constexpr int width = 8;

  static __m256i raw(Vector value) { return reinterpret_cast<__m256i>(value); }
  static Vector typed(__m256i value) { return reinterpret_cast<Vector>(value); }

  static Vector load(const Word* from) {
    return typed(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
  }
  static void store(Vector value, Word* to) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), raw(value));
  }
  static Vector splat(int value) { return typed(_mm256_set1_epi32(value)); }
  static Vector moved(Vector bits, int from, int to) { return bits >> splat(from) << splat(to); }

  // Broadcast loads and blends. The gather instruction is no faster on AMD, and several times
  // slower on Intel CPUs with the microcode against Gather Data Sampling.
  [[gnu::always_inline]] static Vector gather(const Word* table, Vector index) {
    alignas(32) std::array<Word, 8> at;
    store(index, at.data());
    asm("" : "+m"(at));  // Reading the indices back from memory is cheaper than extracting them.
    const __m256i pair0 = _mm256_blend_epi32(entry(table, at[0]), entry(table, at[1]), 0x02);
    const __m256i pair1 = _mm256_blend_epi32(entry(table, at[2]), entry(table, at[3]), 0x08);
    const __m256i pair2 = _mm256_blend_epi32(entry(table, at[4]), entry(table, at[5]), 0x20);
    const __m256i pair3 = _mm256_blend_epi32(entry(table, at[6]), entry(table, at[7]), 0x80);
    return typed(_mm256_blend_epi32(_mm256_blend_epi32(pair0, pair1, 0x0c),
                                    _mm256_blend_epi32(pair2, pair3, 0xc0), 0xf0));
  }
  static __m256i entry(const Word* table, Word index) {
    return _mm256_set1_epi32(static_cast<int>(table[index]));
  }

  /// From the exponent of the bit as a float, whose bias of 127 is -1 modulo 32.
  static Vector bit_index(Vector bit) {
    return ((typed(_mm256_castps_si256(_mm256_cvtepi32_ps(raw(bit)))) >> 23) + 1) & 31;
  }

  static Mask nonzero(Vector value) {
    const __m256i zero = _mm256_cmpeq_epi32(raw(value), _mm256_setzero_si256());
    return static_cast<Mask>(_mm256_movemask_ps(_mm256_castsi256_ps(zero))) ^ 0xffU;
  }
  static Mask nonzero(Vector value, Mask within) { return nonzero(value) & within; }

  static Vector where_equal(Vector value, int wanted, Vector yes, Vector no) {
    return value == splat(wanted) ? yes : no;
  }

  class Packer {
   public:
    explicit Packer(Mask keep)
        : lanes_(load(lanes_of_mask[keep].data())), count_(__builtin_popcount(keep)) {}
    [[nodiscard]] Vector pack(Vector value) const {
      return typed(_mm256_permutevar8x32_epi32(raw(value), raw(lanes_)));
    }
    [[nodiscard]] int count() const { return count_; }

   private:
    Vector lanes_;
    int count_;
  };
};

}  // namespace
}  // namespace tessarun::puzzle::batch

TESSARUN_END_TARGET

namespace tessarun::puzzle::batch {

Step avx2_step(const Level& level) { return select_step<Avx2Lanes>(level); }

ListStep avx2_list_step(Sequel sequel) { return select_list_step<Avx2Lanes>(sequel); }

}  // namespace tessarun::puzzle::batch

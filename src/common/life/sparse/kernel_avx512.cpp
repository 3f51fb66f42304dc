#include <utility>

#include "common/life/sparse/kernel.hpp"
#include "common/system/isa_targets.hpp"

TESSARUN_BEGIN_AVX512

#include "common/life/sparse/leaf_lanes.hpp"

namespace tessarun::life {
namespace {

struct Avx512Lanes {
  using Rows = std::uint32_t __attribute__((may_alias, vector_size(64)));
  using Words = std::uint64_t __attribute__((vector_size(64)));
  static constexpr Isa isa = Isa::avx512;

  [[gnu::always_inline]] static Rows with_first_four(Rows rows, const std::uint32_t* four) {
    return reinterpret_cast<Rows>(
        _mm512_inserti32x4(reinterpret_cast<__m512i>(rows),
                           _mm_load_si128(reinterpret_cast<const __m128i*>(four)), 0));
  }
  [[gnu::always_inline]] static Rows with_last_four(Rows rows, const std::uint32_t* four) {
    return reinterpret_cast<Rows>(
        _mm512_inserti32x4(reinterpret_cast<__m512i>(rows),
                           _mm_load_si128(reinterpret_cast<const __m128i*>(four)), 3));
  }
  [[gnu::always_inline]] static Words widened(const std::uint32_t* rows) {
    return reinterpret_cast<Words>(_mm512_cvtepu32_epi64(_mm256_loadu_epi32(rows)));
  }
};

}  // namespace
}  // namespace tessarun::life

TESSARUN_END_TARGET

namespace tessarun::life {

SparseKernel avx512_sparse_kernel() { return LeafLanes<Avx512Lanes>::kernel(); }

}  // namespace tessarun::life

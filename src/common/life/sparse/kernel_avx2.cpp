#include <utility>

#include "common/life/sparse/kernel.hpp"
#include "common/system/isa_targets.hpp"

TESSARUN_BEGIN_AVX2

#include "common/life/sparse/leaf_lanes.hpp"

namespace tessarun::life {
namespace {

struct Avx2Lanes {
  using Rows = std::uint32_t __attribute__((may_alias, vector_size(32)));
  using Words = std::uint64_t __attribute__((vector_size(32)));
  static constexpr Isa isa = Isa::avx2;

  [[gnu::always_inline]] static Rows with_first_four(Rows rows, const std::uint32_t* four) {
    return reinterpret_cast<Rows>(
        _mm256_inserti128_si256(reinterpret_cast<__m256i>(rows),
                                _mm_load_si128(reinterpret_cast<const __m128i*>(four)), 0));
  }
  [[gnu::always_inline]] static Rows with_last_four(Rows rows, const std::uint32_t* four) {
    return reinterpret_cast<Rows>(
        _mm256_inserti128_si256(reinterpret_cast<__m256i>(rows),
                                _mm_load_si128(reinterpret_cast<const __m128i*>(four)), 1));
  }
  [[gnu::always_inline]] static Words widened(const std::uint32_t* rows) {
    return reinterpret_cast<Words>(
        _mm256_cvtepu32_epi64(_mm_loadu_si128(reinterpret_cast<const __m128i*>(rows))));
  }
};

}  // namespace
}  // namespace tessarun::life

TESSARUN_END_TARGET

namespace tessarun::life {

SparseKernel avx2_sparse_kernel() { return LeafLanes<Avx2Lanes>::kernel(); }

}  // namespace tessarun::life

#include "common/life/tuned/sheet_kernel.hpp"
#include "common/system/isa_targets.hpp"

TESSARUN_BEGIN_AVX2

#include "common/life/tuned/planes.hpp"

namespace tessarun::life::tuned {
namespace {

struct Avx2Lanes {
  using Vector = std::uint64_t __attribute__((vector_size(32)));
  static constexpr Isa isa = Isa::avx2;
  static constexpr int chunk_rows = 44;

  [[gnu::always_inline]] static Vector and_not(Vector a, Vector b) {
    return reinterpret_cast<Vector>(
        _mm256_andnot_si256(reinterpret_cast<__m256i>(b), reinterpret_cast<__m256i>(a)));
  }
};

}  // namespace
}  // namespace tessarun::life::tuned

TESSARUN_END_TARGET

namespace tessarun::life::tuned {

SheetKernel avx2_kernel(const RulePair& rules) {
  return Planes<Avx2Lanes>::kernel<BinaryConway>(rules);
}

}  // namespace tessarun::life::tuned

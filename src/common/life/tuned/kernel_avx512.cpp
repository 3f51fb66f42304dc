#include "common/life/tuned/sheet_kernel.hpp"
#include "common/system/isa_targets.hpp"

TESSARUN_BEGIN_AVX512

#include "common/life/tuned/planes.hpp"

namespace tessarun::life::tuned {
namespace {

struct Avx512Lanes {
  using Vector = std::uint64_t __attribute__((vector_size(64)));
  static constexpr Isa isa = Isa::avx512;
  static constexpr int chunk_rows = 36;

  [[gnu::always_inline]] static void overwrite(Vector& target, Vector value) {
    asm("vmovdqu64 %1, %0" : "+v"(target) : "vm"(value));
  }

  template <int Table>
  [[gnu::always_inline]] static Vector ternary(Vector a, Vector b, Vector c) {
    return reinterpret_cast<Vector>(_mm512_ternarylogic_epi64(reinterpret_cast<__m512i>(a),
                                                              reinterpret_cast<__m512i>(b),
                                                              reinterpret_cast<__m512i>(c), Table));
  }
};

}  // namespace
}  // namespace tessarun::life::tuned

TESSARUN_END_TARGET

namespace tessarun::life::tuned {

SheetKernel avx512_kernel(const RulePair& rules, Ternary ternary) {
  return ternary == Ternary::half_rate ? Planes<Avx512Lanes>::kernel<MixedConway>(rules)
                                       : Planes<Avx512Lanes>::kernel<TernaryConway>(rules);
}

}  // namespace tessarun::life::tuned

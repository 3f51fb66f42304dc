#include "common/life/tuned/sheet_kernel.hpp"

namespace tessarun::life::tuned {

SheetKernel sheet_kernel([[maybe_unused]] Isa isa, const RulePair& rules) {
#ifdef __x86_64__
  if (isa == Isa::avx512) {
    const bool is_zen_4 = __builtin_cpu_is("amdfam19h");
    return avx512_kernel(rules, is_zen_4 ? Ternary::half_rate : Ternary::full_rate);
  }
  if (isa == Isa::avx2) return avx2_kernel(rules);
#endif
  return portable_kernel(rules);
}

}  // namespace tessarun::life::tuned

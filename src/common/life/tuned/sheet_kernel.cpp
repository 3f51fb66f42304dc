#include "common/life/tuned/sheet_kernel.hpp"

namespace tessarun::life::tuned {

RuleTerms terms_of(Rule rule) {
  // A live cell in an empty block cannot occur. Reading it as dead makes term 1 zero.
  const auto value = [rule](unsigned index) {
    const int block = static_cast<int>(index / 2);
    const bool alive = block > 0 && index % 2 == 1;
    return rule.next_state(alive, block - (alive ? 1 : 0));
  };
  RuleTerms terms = 0;
  for (unsigned term = 0; term < 20; ++term) {
    for (unsigned index = 0; index <= term; ++index) {
      if ((index & ~term) == 0 && value(index)) terms ^= 1U << term;
    }
  }
  // In a full block the cell is alive, so term 18 can stand for term 19 as well.
  return terms ^ (terms >> 19 << 18);
}

SheetKernel sheet_kernel([[maybe_unused]] Isa isa, Rule rule) {
#ifdef __x86_64__
  if (isa == Isa::avx512) {
    const bool is_zen_4 = __builtin_cpu_is("amdfam19h");
    return avx512_kernel(rule, is_zen_4 ? Ternary::half_rate : Ternary::full_rate);
  }
  if (isa == Isa::avx2) return avx2_kernel(rule);
#endif
  return portable_kernel(rule);
}

}  // namespace tessarun::life::tuned

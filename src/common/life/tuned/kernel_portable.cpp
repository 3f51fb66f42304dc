#include "common/life/tuned/planes.hpp"

namespace tessarun::life::tuned {
namespace {

/// Sixteen bytes, which every 64-bit CPU has registers for.
struct PortableLanes {
  using Vector = std::uint64_t __attribute__((vector_size(16)));
  static constexpr Isa isa = Isa::portable;
  static constexpr int chunk_rows = 64;
};

}  // namespace

SheetKernel portable_kernel(const RulePair& rules) {
  return Planes<PortableLanes>::kernel<BinaryConway>(rules);
}

}  // namespace tessarun::life::tuned

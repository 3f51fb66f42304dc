#include "common/life/sparse/leaf_lanes.hpp"

namespace tessarun::life {
namespace {

struct PortableLanes {
  using Rows = std::uint32_t __attribute__((may_alias, vector_size(16)));
  using Words = std::uint64_t __attribute__((vector_size(16)));
  static constexpr Isa isa = Isa::portable;

  static Rows with_first_four(Rows /*rows*/, const std::uint32_t* four) {
    return Rows{four[0], four[1], four[2], four[3]};
  }
  static Rows with_last_four(Rows rows, const std::uint32_t* four) {
    return with_first_four(rows, four);
  }
  static Words widened(const std::uint32_t* rows) { return Words{rows[0], rows[1]}; }
};

}  // namespace

SparseKernel portable_sparse_kernel() { return LeafLanes<PortableLanes>::kernel(); }

}  // namespace tessarun::life

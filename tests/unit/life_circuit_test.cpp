#include <gtest/gtest.h>

#include <algorithm>

#include "common/life/tuned/sheet_kernel.hpp"
#include "common/math/random.hpp"
#include "common/system/pages.hpp"

namespace tessarun::test {
namespace {

#ifdef __x86_64__
using life::tuned::Ternary;

// The board tests reach only the one that suits the CPU.
TEST(LifeCircuit, BothOfAvx512FollowConwaysRule) {
  if (supported_isas().back() != Isa::avx512) GTEST_SKIP() << "this CPU has no AVX-512";
  constexpr int rows = 15;
  for (const Ternary ternary : {Ternary::full_rate, Ternary::half_rate}) {
    const life::tuned::SheetKernel kernel = avx512_kernel({}, ternary);
    const int stride = kernel.row_stride();
    std::vector<std::uint8_t> before(static_cast<std::size_t>(rows * stride));
    KeyedRandom random(1);
    for (std::uint8_t& byte : before) byte = static_cast<std::uint8_t>(random.next());
    const Pages from(before.size());
    const Pages to(before.size());
    std::ranges::copy(before, from.data());
    std::vector<std::uint8_t> any(kernel.sheet_bytes());

    kernel.to_planes(from.data(), rows);
    kernel.step(from.data() + stride, to.data() + stride, rows - 2, nullptr, kernel.sweeps[0]);
    kernel.from_planes(to.data(), rows, any.data());

    const auto cell = [stride](const std::uint8_t* cells, int x, int y) {
      return cells[y * stride + x / 8] >> x % 8 & 1;
    };
    for (int y = 1; y < rows - 1; ++y) {
      for (int x = 1; x < 8 * kernel.sheet_bytes() - 1; ++x) {
        int block = 0;
        for (int near = 0; near < 9; ++near)
          block += cell(before.data(), x + near % 3 - 1, y + near / 3 - 1);
        const bool lives = block == 3 || (block == 4 && cell(before.data(), x, y) == 1);
        ASSERT_EQ(cell(to.data(), x, y) == 1, lives) << x << "," << y;
      }
    }
  }
}
#endif

}  // namespace
}  // namespace tessarun::test

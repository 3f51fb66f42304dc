#include "common/base/isa_targets.hpp"
#include "common/render/paint/tuned_includes.hpp"

TESSARUN_BEGIN_AVX2
#include "common/render/paint/tuned_painter.hpp"

namespace tessarun::render {
namespace {

struct Lanes {
  using Floats = float __attribute__((vector_size(32)));
  using Ints = int __attribute__((vector_size(32)));

  static Floats root(Floats value) { return _mm256_sqrt_ps(value); }
  static unsigned bits(Ints mask) { return _mm256_movemask_ps(reinterpret_cast<__m256>(mask)); }
};

}  // namespace
}  // namespace tessarun::render

TESSARUN_END_TARGET

namespace tessarun::render {

Painter avx2_painter() { return {TunedPainter<Lanes>::paint, TunedPainter<Lanes>::find_lights}; }

}  // namespace tessarun::render

#include "common/base/isa_targets.hpp"
#include "common/render/paint/tuned_includes.hpp"

TESSARUN_BEGIN_AVX512
#include "common/render/paint/tuned_painter.hpp"

namespace tessarun::render {
namespace {

struct Lanes {
  using Floats = float __attribute__((vector_size(64)));
  using Ints = int __attribute__((vector_size(64)));

  static Floats root(Floats value) { return _mm512_sqrt_ps(value); }
  static unsigned bits(Ints mask) { return _mm512_movepi32_mask(reinterpret_cast<__m512i>(mask)); }
};

}  // namespace
}  // namespace tessarun::render

TESSARUN_END_TARGET

namespace tessarun::render {

Painter avx512_painter() { return {TunedPainter<Lanes>::paint, TunedPainter<Lanes>::find_lights}; }

}  // namespace tessarun::render

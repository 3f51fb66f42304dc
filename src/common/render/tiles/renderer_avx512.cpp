#include "common/render/tiles/tuned_includes.hpp"
#include "common/system/isa_targets.hpp"

TESSARUN_BEGIN_AVX512
#include "common/render/tiles/tuned_renderer.hpp"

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

TileRenderer avx512_renderer() {
  return {TunedRenderer<Lanes>::draw, TunedRenderer<Lanes>::find_lights};
}

}  // namespace tessarun::render

#include "common/render/tiles/tuned_includes.hpp"
#include "common/system/isa_targets.hpp"

TESSARUN_BEGIN_AVX2
#include "common/render/tiles/tuned_renderer.hpp"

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

TileRenderer avx2_renderer() {
  return {TunedRenderer<Lanes>::draw, TunedRenderer<Lanes>::find_lights};
}

}  // namespace tessarun::render

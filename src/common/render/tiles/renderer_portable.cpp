#include "common/render/tiles/tuned_includes.hpp"

// This one needs no target region.
#include "common/render/tiles/tuned_renderer.hpp"

namespace tessarun::render {
namespace {

struct Lanes {
  using Floats = float __attribute__((vector_size(16)));
  using Ints = int __attribute__((vector_size(16)));

  static Floats root(Floats value) {
    return Floats{std::sqrt(value[0]), std::sqrt(value[1]), std::sqrt(value[2]),
                  std::sqrt(value[3])};
  }
  static unsigned bits(Ints mask) {
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
  }
};

}  // namespace

TileRenderer portable_renderer() {
  return {TunedRenderer<Lanes>::draw, TunedRenderer<Lanes>::find_lights};
}

}  // namespace tessarun::render

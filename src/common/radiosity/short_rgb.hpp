#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "common/radiosity/problem.hpp"

namespace tessarun::radiosity {

/// A colour in one register. The fourth lane is 0 unless its user says otherwise.
using Quad = float __attribute__((vector_size(16)));

[[nodiscard]] inline Quad quad_of(Rgb colour) { return Quad{colour.x, colour.y, colour.z, 0}; }
[[nodiscard]] inline Rgb rgb_of(Quad quad) { return {quad[0], quad[1], quad[2]}; }

/// The upper halves of a Quad's floats (bfloat16): the same range, to within 0.4%.
using ShortQuad = std::uint16_t __attribute__((vector_size(8)));

[[nodiscard]] inline ShortQuad shortened(Quad value) {
  using Words = std::uint32_t __attribute__((vector_size(16)));
  return __builtin_convertvector((std::bit_cast<Words>(value) + 0x8000) >> 16, ShortQuad);
}

[[nodiscard]] inline Quad widened(ShortQuad value) {
  return std::bit_cast<Quad>(__builtin_shufflevector(ShortQuad{}, value, 0, 4, 1, 5, 2, 6, 3, 7));
}

/// A ShortQuad as it is sent.
struct ShortRgb {
  std::array<std::uint16_t, 3> channels{};

  [[nodiscard]] static ShortRgb of(Quad value) {
    const ShortQuad halves = shortened(value);
    return {{halves[0], halves[1], halves[2]}};
  }
  [[nodiscard]] ShortQuad quad() const {
    return ShortQuad{channels[0], channels[1], channels[2], 0};
  }
  [[nodiscard]] Rgb full() const { return rgb_of(widened(quad())); }
};

}  // namespace tessarun::radiosity

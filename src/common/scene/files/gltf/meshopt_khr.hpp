#pragma once

#include <cstddef>
#include <span>

/// What KHR_meshopt_compression adds to the EXT_ form. Debian 12's meshoptimizer has neither part.
namespace tessarun::scene::gltf::meshopt_khr {

inline constexpr unsigned char attributes_header = 0xa1;

/// Fills `elements` from version 1 of the attribute stream. False if the stream is invalid.
/// Requires a `stride` that is a multiple of 4, at most 256, and divides the size of `elements`.
[[nodiscard]] bool decode_attributes(std::span<unsigned char> elements, std::size_t stride,
                                     std::span<const unsigned char> stream);

/// From YCoCg and alpha to RGBA, in place. Requires a `stride` of 4 or 8.
void decode_colours(std::span<unsigned char> elements, std::size_t stride);

}  // namespace tessarun::scene::gltf::meshopt_khr

#pragma once

// The library that reads textures: stb, or FreeImage where a distribution lacks it.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "common/io/bytes.hpp"

namespace tessarun::scene::codec {

inline constexpr int jpeg_quality = 90;

/// From the header alone. Nothing for a format that is not read.
[[nodiscard]] std::optional<std::int64_t> stated_pixels(std::string_view file);

/// As RGBA, from the top. Null unless the file holds all of them.
[[nodiscard]] std::shared_ptr<const std::uint8_t> decode(std::string_view file, int& width,
                                                         int& height);

[[nodiscard]] Bytes encode_jpeg(int width, int height, std::span<const std::uint8_t> rgb);

}  // namespace tessarun::scene::codec

#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace tessarun {

/// The CRC-32 of gzip. Unlike a hash, those of a file's parts give that of the whole.
struct Crc {
  std::uint32_t value = 0;
  std::uint64_t length = 0;

  void add(std::string_view bytes);
  void append(const Crc& next);

  /// Of the bytes from `begin` up to `end`, or as many as the file has. Throws InputError.
  [[nodiscard]] static Crc of_file(const std::filesystem::path& path, std::uint64_t begin,
                                   std::uint64_t end);

  bool operator==(const Crc&) const = default;

  void serialize(auto& archive, unsigned /*version*/) { archive& value& length; }
};

}  // namespace tessarun

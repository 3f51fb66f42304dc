// XXH3, 64 bits.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

struct XXH3_state_s;

namespace tessarun {

[[nodiscard]] std::uint64_t hash_of(std::string_view bytes);

/// As 16 digits. Throws InputError.
[[nodiscard]] std::string hash_of_file(const std::filesystem::path& path);

/// The hash of all that is added, however it is cut into pieces.
class Checksum {
 public:
  Checksum();

  void add(std::string_view bytes);
  /// Adds the first bytes of a file, and returns how many there were. Throws InputError.
  std::uint64_t add_file(const std::filesystem::path& path, std::uint64_t most_bytes = UINT64_MAX);
  [[nodiscard]] std::uint64_t value() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

}  // namespace tessarun

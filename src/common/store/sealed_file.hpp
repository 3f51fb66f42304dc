#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace tessarun {

/// The envelope of checkpoints and models. docs/formats.md gives its layout.
/// Payloads are streamed, since they may be larger than one rank's memory.
struct SealedFormat {
  std::string_view magic;  ///< Eight bytes.
  std::string_view noun;   ///< For messages: "puzzle checkpoint".
  std::uint64_t version;   ///< The one written, and the newest one read.
};

struct Unsealed {
  std::uint64_t version = 0;
  std::uint64_t input_hash = 0;
  std::filebuf payload;  ///< At its start. Its own content must say where it ends.
  std::filesystem::path path;
  std::string_view noun;

  /// Throws InputError.
  [[noreturn]] void refuse_as_damaged(
      std::string_view symptom = "its content is out of order") const;
};

using WritePayload = std::function<void(std::streambuf&)>;

/// XXH3, 64 bits.
[[nodiscard]] std::uint64_t hash_of(std::string_view bytes);

/// Replaces the file atomically.
void write_sealed(const std::filesystem::path& path, const SealedFormat& format,
                  std::uint64_t input_hash, const WritePayload& write_payload);

/// A file's first eight bytes. Throws InputError if there is no such file.
[[nodiscard]] std::string magic_of(const std::filesystem::path& path);

/// The checksum that a file claims, which tells one save from another. Nothing if it is missing.
[[nodiscard]] std::optional<std::uint64_t> seal_of(const std::filesystem::path& path);

/// Throws InputError for a file of another sort, a damaged one or one of a newer version.
[[nodiscard]] Unsealed read_sealed(const std::filesystem::path& path, const SealedFormat& format);

}  // namespace tessarun

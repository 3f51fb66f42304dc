// The envelope of checkpoints, models and cost recordings; docs/formats.md gives its layout.
// Payloads are streamed, since they may be larger than one rank's memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/io/files.hpp"
#include "common/store/checksum.hpp"
#include "common/store/crc.hpp"

namespace tessarun {

struct SealedFormat {
  std::string_view magic;  ///< Eight bytes, which start with `sealed_mark`.
  std::string_view noun;   ///< For messages: "puzzle checkpoint".
  std::uint64_t version;   ///< The one written, and the newest one read.
  std::uint64_t oldest = 1;
  /// Versions up to this one have only a hash of their job's inputs, and no named fields.
  std::uint64_t last_without_fields = UINT64_MAX;
  /// Later versions are sealed with a Crc, so that several ranks can write and check one file.
  std::uint64_t last_with_hash = UINT64_MAX;
};

inline constexpr std::string_view sealed_mark = "TESS";

/// Names and their values.
using NamedFields = std::vector<std::pair<std::string, std::string>>;

struct Unsealed {
  std::uint64_t version = 0;
  std::uint64_t input_hash = 0;
  std::optional<NamedFields> fields;
  std::filebuf payload;  ///< At its start. Its own content must say where it ends.
  std::filesystem::path path;
  std::string_view noun;

  /// Throws InputError.
  [[noreturn]] void refuse_as_damaged(
      std::string_view symptom = "its content is out of order") const;
};

/// Takes sputn() only, which is all that archives use.
class SealingBuffer final : public std::streambuf {
 public:
  SealingBuffer(const std::filesystem::path& path, bool uses_crc)
      : uses_crc_(uses_crc), file_(path) {}

  /// For a format with a Crc: `write` adds to the file itself, and returns that of what it added.
  void write_directly(const std::function<Crc(OutputFile&)>& write);

  void put_field(std::uint64_t value);
  void seal();

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override;

  bool uses_crc_;
  Checksum hash_;
  Crc crc_;
  OutputFile file_;
};

using WritePayload = std::function<void(SealingBuffer&)>;

/// Finds the Crc of a file's first bytes. Throws InputError.
using CrcFinder = std::function<Crc(const std::filesystem::path&, std::uint64_t)>;

/// Replaces the file atomically. Throws WriteError.
void write_sealed(const std::filesystem::path& path, const SealedFormat& format,
                  const NamedFields& fields, const WritePayload& write_payload);

/// A file's first eight bytes. Throws InputError if there is no such file.
[[nodiscard]] std::string magic_of(const std::filesystem::path& path);

/// The checksum that a file claims, which tells one save from another. Nothing if it is missing.
[[nodiscard]] std::optional<std::uint64_t> seal_of(const std::filesystem::path& path);

/// Throws InputError for a file of another sort, a damaged one or one of an unknown version.
[[nodiscard]] Unsealed read_sealed(const std::filesystem::path& path, const SealedFormat& format,
                                   const CrcFinder& crc_of = {});

}  // namespace tessarun

#include "common/base/sealed_file.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <bit>
#include <cstring>

#include "common/base/errors.hpp"
#include "common/base/files.hpp"

namespace tessarun {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8,
              "stored files are the native archives of 64-bit little-endian machines");

constexpr std::size_t field_bytes = 8;
constexpr std::size_t header_bytes = 3 * field_bytes;

void append_field(Bytes& bytes, std::uint64_t value) {
  bytes.append(reinterpret_cast<const char*>(&value), field_bytes);
}

std::uint64_t field_at(const Bytes& bytes, std::size_t offset) {
  std::uint64_t value = 0;
  std::memcpy(&value, &bytes[offset], field_bytes);
  return value;
}

}  // namespace

std::uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

void write_sealed(const std::filesystem::path& path, const SealedFormat& format,
                  std::uint64_t input_hash, std::string_view payload) {
  Bytes bytes(format.magic);
  append_field(bytes, format.version);
  append_field(bytes, input_hash);
  bytes += payload;
  append_field(bytes, hash_of(bytes));
  write_file(path, bytes);
}

Unsealed read_sealed(const std::filesystem::path& path, const SealedFormat& format) {
  const Bytes bytes = std::filesystem::is_regular_file(path) ? read_file(path) : Bytes{};
  if (!bytes.starts_with(format.magic)) {
    throw InputError(path, fmt::format("this is not a {}; name another file", format.noun));
  }
  const std::size_t sealed_bytes = bytes.size() - field_bytes;
  if (sealed_bytes < header_bytes ||
      hash_of(std::string_view(bytes).substr(0, sealed_bytes)) != field_at(bytes, sealed_bytes)) {
    throw InputError(path, fmt::format("this {} is damaged: its checksum is wrong; restore a copy, "
                                       "or remove it to start again",
                                       format.noun));
  }
  const std::uint64_t version = field_at(bytes, field_bytes);
  if (version > format.version) {
    throw InputError(path, fmt::format("this {} has format {}, and this tessarun reads up to {}; "
                                       "use a newer tessarun",
                                       format.noun, version, format.version));
  }
  return {version, field_at(bytes, 2 * field_bytes),
          bytes.substr(header_bytes, sealed_bytes - header_bytes)};
}

}  // namespace tessarun

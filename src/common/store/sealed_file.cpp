#include "common/store/sealed_file.hpp"

#include <fmt/core.h>

#include <bit>

#include "common/store/layout.hpp"
#include "common/system/contract.hpp"
#include "common/text/errors.hpp"

namespace tessarun {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8,
              "stored files are the native archives of 64-bit little-endian machines");

constexpr std::streamsize field_bytes = 8;
constexpr std::streamsize header_bytes = 3 * field_bytes;

std::uint64_t seal_from(const Crc& crc) { return crc.length << 32 | crc.value; }

std::uint64_t take_field(std::filebuf& file) {
  std::uint64_t value = 0;
  file.sgetn(reinterpret_cast<char*>(&value), field_bytes);
  return value;
}

bool checksum_is_right(const std::filesystem::path& path, bool uses_crc, const CrcFinder& crc_of) {
  const auto bytes = static_cast<std::streamsize>(file_size(path)) - field_bytes;
  if (bytes < header_bytes) return false;
  if (uses_crc)
    return seal_from(crc_of ? crc_of(path, bytes) : Crc::of_file(path, 0, bytes)) == seal_of(path);
  Checksum checksum;
  checksum.add_file(path, bytes);
  return checksum.value() == seal_of(path);
}

}  // namespace

void SealingBuffer::write_directly(const std::function<Crc(OutputFile&)>& write) {
  TESSARUN_EXPECTS(uses_crc_);
  crc_.append(write(file_));
}

void SealingBuffer::put_field(std::uint64_t value) {
  sputn(reinterpret_cast<const char*>(&value), field_bytes);
}

void SealingBuffer::seal() {
  put_field(uses_crc_ ? seal_from(crc_) : hash_.value());
  file_.commit();
}

std::streamsize SealingBuffer::xsputn(const char* bytes, std::streamsize count) {
  const std::string_view piece(bytes, count);
  uses_crc_ ? crc_.add(piece) : hash_.add(piece);
  file_.write(piece);
  return count;
}

void write_sealed(const std::filesystem::path& path, const SealedFormat& format,
                  const NamedFields& fields, const WritePayload& write_payload) {
  SealingBuffer file(path, format.version > format.last_with_hash);
  file.sputn(format.magic.data(), static_cast<std::streamsize>(format.magic.size()));
  file.put_field(format.version);
  file.put_field(0);
  if (format.version > format.last_without_fields) write_stored(file, fields);
  write_payload(file);
  file.seal();
}

std::string magic_of(const std::filesystem::path& path) {
  std::filebuf file;
  std::string magic(field_bytes, '\0');
  if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path)) return magic;
  if (file.open(path, std::ios::in) == nullptr) throw_unreadable(path);
  file.sgetn(magic.data(), field_bytes);
  return magic;
}

std::optional<std::uint64_t> seal_of(const std::filesystem::path& path) {
  std::filebuf file;
  if (file.open(path, std::ios::in) == nullptr) return std::nullopt;
  file.pubseekoff(-field_bytes, std::ios::end);
  return take_field(file);
}

void Unsealed::refuse_as_damaged(std::string_view symptom) const {
  throw InputError(
      path, fmt::format("this {} is damaged: {}; restore a copy, or remove it to start again", noun,
                        symptom));
}

Unsealed read_sealed(const std::filesystem::path& path, const SealedFormat& format,
                     const CrcFinder& crc_of) {
  Unsealed unsealed{.path = path, .noun = format.noun};
  if (magic_of(path) != format.magic) {
    throw InputError(path, fmt::format("this is not a {}; name another file", format.noun));
  }
  std::filebuf& file = unsealed.payload;
  if (file.open(path, std::ios::in) == nullptr) throw_unreadable(path);
  file.pubseekpos(field_bytes);
  unsealed.version = take_field(file);
  unsealed.input_hash = take_field(file);
  if (!checksum_is_right(path, unsealed.version > format.last_with_hash, crc_of))
    unsealed.refuse_as_damaged("its checksum is wrong");
  if (unsealed.version > format.version) {
    throw InputError(path, fmt::format("this {} has format {}, and this tessarun reads up to {}; "
                                       "use a newer tessarun",
                                       format.noun, unsealed.version, format.version));
  }
  if (unsealed.version < format.oldest) unsealed.refuse_as_damaged("no release wrote its format");
  if (unsealed.version > format.last_without_fields)
    read_stored(unsealed, unsealed.fields.emplace());
  return unsealed;
}

}  // namespace tessarun

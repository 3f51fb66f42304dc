#include "common/store/checksum.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <fstream>

#include "common/io/files.hpp"

namespace tessarun {

std::uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string hash_of_file(const std::filesystem::path& path) {
  Checksum checksum;
  checksum.add_file(path);
  return fmt::format("{:016x}", checksum.value());
}

Checksum::Checksum() : state_(XXH3_createState(), XXH3_freeState) {
  if (XXH3_64bits_reset(state_.get()) != XXH_OK) throw std::bad_alloc();
}

void Checksum::add(std::string_view bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
}

std::uint64_t Checksum::add_file(const std::filesystem::path& path, std::uint64_t most_bytes) {
  std::ifstream file(path, std::ios::binary);
  Bytes block(1 << 16, '\0');
  std::uint64_t added = 0;
  while (file && added < most_bytes) {
    const std::uint64_t wanted = std::min(most_bytes - added, block.size());
    file.read(block.data(), static_cast<std::streamsize>(wanted));
    add(std::string_view(block).substr(0, file.gcount()));
    added += file.gcount();
  }
  if (!file.is_open() || file.bad()) throw_unreadable(path);
  return added;
}

std::uint64_t Checksum::value() const { return XXH3_64bits_digest(state_.get()); }

}  // namespace tessarun

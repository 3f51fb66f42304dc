#include "common/store/checksum.hpp"

#include <fmt/core.h>
#include <xxhash.h>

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
  std::uint64_t added = 0;
  read_blocks(path, 0, most_bytes, [&](std::string_view block) {
    add(block);
    added += block.size();
  });
  return added;
}

std::uint64_t Checksum::value() const { return XXH3_64bits_digest(state_.get()); }

}  // namespace tessarun

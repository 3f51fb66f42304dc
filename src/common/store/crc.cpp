#include "common/store/crc.hpp"

#include <isa-l/crc.h>
#include <zlib.h>

#include "common/io/files.hpp"

namespace tessarun {

void Crc::add(std::string_view bytes) {
  value =
      crc32_gzip_refl(value, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  length += bytes.size();
}

void Crc::append(const Crc& next) {
  value = static_cast<std::uint32_t>(
      crc32_combine(value, next.value, static_cast<z_off_t>(next.length)));
  length += next.length;
}

Crc Crc::of_file(const std::filesystem::path& path, std::uint64_t begin, std::uint64_t end) {
  Crc crc;
  read_blocks(path, begin, end, [&](std::string_view block) { crc.add(block); });
  return crc;
}

}  // namespace tessarun

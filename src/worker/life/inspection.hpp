// Before a board is made, the ranks share the checking of a large file that they all can see.
#pragma once

#include "common/life/files/rle_slices.hpp"
#include "common/mpi/world.hpp"

namespace tessarun::worker {

/// Life's Errand.
[[nodiscard]] Bytes inspect_file(const mpi::World& world, const Bytes& request);

/// For rank 0, before its verdict. Small files are not worth sharing.
class SharedFile {
 public:
  /// A rank takes `slice_bytes` at a time.
  SharedFile(const mpi::World& world, const std::filesystem::path& path,
             life::Coord slice_bytes = 1 << 20);

  /// Whether the other ranks find this very file under its name. The rest requires that.
  [[nodiscard]] bool is_shared() const { return is_shared_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Nothing if a rank fails to read its share.
  [[nodiscard]] std::optional<Crc> crc_of_first(std::uint64_t bytes) const;
  [[nodiscard]] std::optional<std::vector<life::RleSlice>> rle_slices(life::Range body) const;

 private:
  const mpi::World& world_;
  std::filesystem::path path_;  ///< Absolute.
  life::Coord slice_bytes_;
  bool is_shared_ = false;
};

}  // namespace tessarun::worker

#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

#include "common/io/output_stream.hpp"

namespace tessarun {

/// An output that may grow over several runs. It is a draft beside its destination until commit().
/// "-", for standard output, a device and a pipe are written directly, and cannot be resumed.
/// After construction, failures throw std::system_error.
class GrowingFile {
 public:
  [[nodiscard]] static std::filesystem::path draft_of(const std::filesystem::path& path) {
    return path.string() + ".part";
  }

  /// Continues after the first `kept_bytes` of the draft. Without `can_resume`, a draft that is not
  /// committed is removed. Throws InputError.
  GrowingFile(std::filesystem::path path, std::uint64_t kept_bytes, bool can_resume);
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;
  ~GrowingFile();

  void append(std::string_view data);
  /// Returns the length that is now safe on the disk.
  std::uint64_t sync();
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;  ///< Empty if there is none.
  std::uint64_t length_;
  bool can_resume_;
  std::unique_ptr<OutputStream> stream_;
};

}  // namespace tessarun

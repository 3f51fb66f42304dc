#pragma once

#include <filesystem>

namespace tessarun {

/// Claims a name for one process, through NAME.lock. The system drops the claim of one that dies.
class FileLock {
 public:
  /// Throws InputError if another process holds it.
  explicit FileLock(const std::filesystem::path& name);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// False on a file system without locks.
  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  /// Returns false if it is worth another try.
  bool try_to_take();

  std::filesystem::path path_;
  int descriptor_ = -1;
  bool is_held_ = false;
};

}  // namespace tessarun

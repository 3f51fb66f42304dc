#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace tessarun {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

/// What is being written for the output `name`, which may be a draft of it.
/// Failures throw std::system_error with that name.
class OutputStream {
 public:
  /// Takes `stream` straight from the call that opened it, which may have failed.
  OutputStream(std::FILE* stream, const std::filesystem::path& name);

  void write(std::string_view data);
  /// As far as the disk, if it is a file.
  void flush();
  /// Flushes it, then renames `draft` to `destination`, unless `draft` is empty.
  void publish(const std::filesystem::path& draft, const std::filesystem::path& destination);

 private:
  void require(bool success) const;

  std::unique_ptr<std::FILE, CloseFile> stream_;
  std::filesystem::path name_;
};

}  // namespace tessarun

#pragma once

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>
#include <system_error>

namespace tessarun {

/// An output could not be written. The job itself is sound, and may go on or end in good order.
class WriteError : public std::system_error {
 public:
  using std::system_error::system_error;
};

/// Marks a wait for the program at the other end of a pipe, which may take as long as it likes.
class PipeWait {
 public:
  explicit PipeWait(bool is_pipe) : count_(is_pipe ? 1 : 0) { waits += count_; }
  PipeWait(const PipeWait&) = delete;
  PipeWait& operator=(const PipeWait&) = delete;
  ~PipeWait() { waits -= count_; }

  [[nodiscard]] static bool is_under_way() { return waits > 0; }

 private:
  static inline std::atomic<int> waits{0};
  int count_;
};

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

/// What is being written for the output `name`, which may be a draft of it.
/// Failures throw WriteError with that name.
class OutputStream {
 public:
  /// Takes `stream` straight from the call that opened it, which may have failed.
  OutputStream(std::FILE* stream, const std::filesystem::path& name);

  void write(std::string_view data);
  void skip(std::uint64_t bytes);
  /// The bytes written or skipped.
  [[nodiscard]] std::uint64_t position() const { return position_; }
  /// As far as the disk, if it is a file.
  void flush();
  /// Flushes it, then renames `draft` to `destination`, unless `draft` is empty.
  void publish(const std::filesystem::path& draft, const std::filesystem::path& destination);
  [[noreturn]] void fail(int cause) const;

 private:
  void require(bool success) const;

  std::unique_ptr<std::FILE, CloseFile> stream_;
  std::filesystem::path name_;
  bool is_pipe_ = false;
  std::uint64_t position_ = 0;
  std::size_t unflushed_bytes_ = 0;
};

}  // namespace tessarun

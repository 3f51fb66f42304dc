#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <string_view>
#include <vector>

#include "common/io/bytes.hpp"
#include "common/io/output_stream.hpp"

namespace tessarun {

/// Throws InputError, with the cause in errno.
[[noreturn]] void throw_unreadable(const std::filesystem::path& path);

/// The whole of a file or a pipe. Throws InputError if it is unreadable or exceeds `max_bytes`.
[[nodiscard]] Bytes read_file(const std::filesystem::path& path,
                              std::size_t max_bytes = std::numeric_limits<std::size_t>::max());

/// Gives `take` the bytes from `begin` up to `end`, or as many as there are. Throws InputError.
void read_blocks(const std::filesystem::path& path, std::uint64_t begin, std::uint64_t end,
                 const std::function<void(std::string_view)>& take);

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

/// Absolute, with symbolic links followed.
[[nodiscard]] std::filesystem::path resolved(const std::filesystem::path& path);

[[nodiscard]] bool is_device_or_pipe(const std::filesystem::path& path);

/// std::fopen(), as a PipeWait.
[[nodiscard]] std::FILE* open_file(const std::filesystem::path& path, const char* mode);

/// Keeps the next file that is opened from taking the place of a closed standard stream.
void reserve_standard_streams();

/// Whether both paths lead to one file, which need not exist yet.
[[nodiscard]] bool is_same_file(const std::filesystem::path& one,
                                const std::filesystem::path& other);

/// Throws InputError unless an OutputFile can be made at `path`. Changes nothing there.
void require_writable(const std::filesystem::path& path);

/// A file that appears whole or not at all. It is written beside its destination, which keeps its
/// old content until commit(). A device or a pipe is written directly, since it cannot be replaced.
/// Failures throw WriteError, naming the destination.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view data) { stream_.write(data); }
  /// Leaves room for what another process writes in the draft.
  void skip(std::uint64_t bytes) { stream_.skip(bytes); }
  [[nodiscard]] std::uint64_t length() const { return stream_.position(); }
  /// Throws WriteError for that errno.
  [[noreturn]] void fail(int cause) const { stream_.fail(cause); }
  void commit();

  /// Absolute, and never used before, so a process that finds it sees the same folder. Empty for a
  /// device or a pipe.
  [[nodiscard]] const std::filesystem::path& draft() const { return temporary_; }

 private:
  std::filesystem::path destination_;  ///< With symbolic links followed.
  std::filesystem::path temporary_;    ///< Empty when there is none to remove.
  OutputStream stream_;
};

/// What killed processes left of OutputFiles in a folder, chosen by the names that they were to
/// get.
[[nodiscard]] std::vector<std::filesystem::path> drafts_in(
    const std::filesystem::path& folder, const std::function<bool(const std::string&)>& is_wanted);
[[nodiscard]] std::vector<std::filesystem::path> drafts_of(const std::filesystem::path& path);

void write_file(const std::filesystem::path& path, std::string_view data);

}  // namespace tessarun

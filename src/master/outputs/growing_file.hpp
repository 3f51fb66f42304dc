#pragma once

#include "common/io/output_stream.hpp"
#include "common/store/checksum.hpp"
#include "master/outputs/outputs.hpp"

namespace tessarun::master {

/// How far an output has grown, for a checkpoint.
struct Written {
  std::uint64_t count = 0;  ///< Of bytes or files.
  /// Of their content. It is 0, and nothing is compared, in checkpoints of formats that lack it.
  std::uint64_t digest = 0;
};

/// Throws InputError, for an output that is not as a checkpoint says.
[[noreturn]] void refuse_changed_output(const std::filesystem::path& path);

/// A file that may grow over several runs. It is NAME.part until commit(), so an earlier one stays
/// whole. After construction, failures throw WriteError.
class GrowingFile {
 public:
  /// "-", for standard output, a device and a pipe are written directly, and cannot be resumed.
  [[nodiscard]] static bool is_stream(const std::filesystem::path& path);

  /// Continues after `start`, which may be all of it. Throws InputError.
  GrowingFile(Outputs& outputs, std::filesystem::path path, const Owner& owner, Written start,
              bool is_whole);
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;
  /// Removes a draft that no job can come back to.
  ~GrowingFile();

  void append(std::string_view data);

  /// Returns what is now safe on the disk.
  Written sync();

  void commit();

 private:
  /// Returns false if it has been committed already.
  bool take_over_draft(const Owner& owner, Written start, bool is_whole);

  std::filesystem::path path_;
  std::filesystem::path draft_;  ///< Empty if there is none.
  const Claim* claim_ = nullptr;
  bool can_resume_;
  std::uint64_t length_;
  Checksum checksum_;
  std::optional<OutputStream> stream_;
};

}  // namespace tessarun::master

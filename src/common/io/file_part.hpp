#pragma once

#include <optional>

#include "common/io/files.hpp"

namespace tessarun {

/// One process's stretch of an OutputFile that another has made.
///
/// An NFS client may write a whole page for the sake of a few bytes, over what another client has
/// written there. So a part writes only whole pages, and leaves its ragged ends to the file's
/// owner.
class FilePart {
 public:
  struct Ends {
    Bytes head;
    std::uint64_t middle_bytes = 0;
    Bytes tail;
    int error = 0;  ///< The errno with which the middle could not be written.

    /// For the owner, in the order of the parts. Throws WriteError.
    void write_to(OutputFile& file) const;

    void serialize(auto& archive, unsigned /*version*/) {
      archive& head& middle_bytes& tail& error;
    }
  };

  /// Whether this process can write to the draft, which may be on a disk of the owner's own.
  [[nodiscard]] static bool can_reach(const std::filesystem::path& draft);

  FilePart(const std::filesystem::path& draft, std::uint64_t offset, std::uint64_t length);

  /// The next bytes. A failure shows in the ends.
  void write(std::string_view data);
  /// Once all is written, waits until it is on the disk.
  [[nodiscard]] Ends finish();

 private:
  void attempt(const std::function<void()>& action);

  std::uint64_t head_bytes_;
  std::uint64_t middle_left_;
  Ends ends_;
  std::optional<OutputStream> stream_;
};

}  // namespace tessarun

#pragma once

#include <atomic>
#include <functional>

#include "common/text/log.hpp"
#include "master/outputs/growing_file.hpp"

namespace tessarun::master {

/// Numbered files in a folder, which may grow over several runs.
///
/// They are written in place, unless the folder holds an earlier series. That one then stays whole
/// until commit(), and the new files gather in a folder within. After construction, failures throw
/// WriteError.
class FileSeries {
 public:
  struct Names {
    std::filesystem::path pattern;  ///< As series_of() gives it: DIR/frame_N.png.
    std::size_t digits = 0;
    /// The number of each file, rising. Files below the first are not of this series.
    std::function<std::uint64_t(std::uint64_t)> number_of = std::identity();
  };

  /// Makes the folder, and claims the names in it. Throws InputError.
  static const Claim& claim(Outputs& outputs, const std::filesystem::path& pattern);

  /// Continues after the files of `start`, which are checked. Throws InputError.
  FileSeries(Outputs& outputs, Names names, const Owner& owner, Written start, Log& log);
  FileSeries(const FileSeries&) = delete;
  FileSeries& operator=(const FileSeries&) = delete;
  ~FileSeries();

  /// For any thread, and each index once.
  void write(std::uint64_t index, std::string_view content);

  // For other ranks that write files themselves. The paths are absolute.
  [[nodiscard]] std::filesystem::path path_of(std::uint64_t index) const;
  /// Takes the place of write(), given the hash of the file's content.
  void count(std::uint64_t index, std::uint64_t hash);

  /// While no write is under way.
  [[nodiscard]] Written written() const { return {.count = count_, .digest = digest_}; }

  /// Leaves the folder with these files and no others of the series. A run that is killed in here
  /// is continued like any other. A second time it does nothing, since another job may have added
  /// to the folder.
  void commit();

 private:
  [[nodiscard]] std::filesystem::path folder() const { return names_.pattern.parent_path(); }
  [[nodiscard]] std::filesystem::path drafts() const { return names_.pattern.string() + ".part"; }
  [[nodiscard]] std::string name_of(std::uint64_t index) const;
  [[nodiscard]] bool is_member(const std::filesystem::path& file) const;
  [[nodiscard]] std::vector<std::filesystem::path> members() const;

  Names names_;
  const Claim& claim_;
  bool can_resume_;
  bool is_in_place_ = true;
  std::uint64_t committed_ = 0;  ///< The files that an earlier run of this job committed.
  std::atomic<std::uint64_t> count_ = 0;
  std::atomic<std::uint64_t> digest_ = 0;  ///< A sum, so that the order of writing is free.
};

}  // namespace tessarun::master

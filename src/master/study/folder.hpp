#pragma once

#include <filesystem>
#include <optional>

#include "master/study/study.hpp"

namespace tessarun::master::study {

/// A study's files. Each run has its own, so that jobs can write theirs at the same time.
class Folder {
 public:
  enum class Kind : std::uint8_t {
    record,   ///< There once the run is complete.
    failure,  ///< Why it is not.
    job,      ///< The id of its Slurm job.
    output,   ///< Standard output, until it proves to be the record.
    log,
    trace,
    cluster,
    hosts,
    outputs,  ///< A folder, for the files that its command writes.
  };

  explicit Folder(const std::filesystem::path& path) : path_(absolute(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path file(const Run& run, Kind kind) const;
  [[nodiscard]] bool has(const Run& run, Kind kind) const { return exists(file(run, kind)); }
  /// Without the end of its line.
  [[nodiscard]] std::optional<std::string> note(const Run& run, Kind kind) const;

  [[nodiscard]] bool has_study() const { return exists(study_file()); }
  /// Throws InputError.
  [[nodiscard]] Study read_study() const;
  void write_study(const Study& study) const;

 private:
  [[nodiscard]] std::filesystem::path study_file() const { return path_ / "study.json"; }

  std::filesystem::path path_;
};

/// Throws InputError if it has text that a study's file cannot hold.
void require_storable(const Study& study);

}  // namespace tessarun::master::study

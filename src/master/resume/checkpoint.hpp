#pragma once

#include <optional>
#include <string_view>

#include "common/io/bytes.hpp"
#include "common/io/file_lock.hpp"
#include "common/store/sealed_file.hpp"
#include "master/app/driver.hpp"

namespace tessarun::master {

/// A job's --checkpoint file, and when to save it. Does nothing if no file was named.
class Checkpoint {
 public:
  /// `inputs` are all that decides the result and the output files. Throws InputError if
  /// another job is using the file.
  Checkpoint(const Job& job, SealedFormat format, std::string_view inputs);

  struct Inputs {
    Bytes bytes;
    std::string in_words;
  };

  /// Nothing if there is no file yet. Throws InputError, saying that `inputs_in_words` must be the
  /// same, if it is another job's. Give `of_version_one` if that version hashed other inputs.
  [[nodiscard]] std::optional<Unsealed> load(
      std::string_view inputs_in_words, const std::function<Inputs()>& of_version_one = {}) const;

  /// The first call starts the clock. A lost rank makes a save due at once.
  [[nodiscard]] bool is_due() const;

  /// A failure is a warning here, since the last good file stands and a later save may succeed.
  void save_if_due(const WritePayload& write_payload);

  void save(const WritePayload& write_payload);

 private:
  const Job& job_;
  std::filesystem::path path_;
  std::optional<FileLock> lock_;
  std::optional<std::uint64_t> seal_;  ///< Of the file as this job last saw it.
  SealedFormat format_;
  std::uint64_t input_hash_;
  mutable std::optional<double> last_save_time_;
  double last_save_seconds_ = 0;
};

}  // namespace tessarun::master

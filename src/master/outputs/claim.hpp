#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace tessarun::master {

/// The job that an unfinished output belongs to.
struct Owner {
  std::filesystem::path checkpoint;  ///< Empty for a job that cannot come back.
  std::uint64_t identity = 0;
  bool is_resumed = false;
};

/// The sole right to write under a name, through NAME.lock.
///
/// While a run lives, the file is locked, and the system drops the lock of a run that dies. An
/// output that grows also has a note in it, which outlasts the run until the output is finished.
class Claim {
 public:
  struct Note {
    Owner owner;
    bool is_in_place = false;  ///< The output grows under its final names.
  };

  /// Throws InputError if a live run still holds it after this many further tries, 20 a second.
  explicit Claim(const std::filesystem::path& name, int retries = 0);
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

  /// False on a file system without locks.
  [[nodiscard]] bool is_locked() const { return is_locked_; }

  /// Throws InputError if the file is none of this program's.
  [[nodiscard]] std::optional<Note> note() const;

  /// Throws InputError if the note names a job that can come back, other than `owner`. Removing
  /// `unfinished` is the remedy that it gives.
  void require_no_owner_but(const Owner& owner, const std::filesystem::path& unfinished) const;

  /// Throws InputError.
  void leave_note(const Note& note) const;
  void clear_note() const;

 private:
  /// Returns false if it is worth another try.
  bool try_to_lock();

  std::filesystem::path name_;
  std::filesystem::path path_;
  int descriptor_ = -1;
  bool is_locked_ = false;
};

}  // namespace tessarun::master

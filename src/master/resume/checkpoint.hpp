#pragma once

#include "common/io/bytes.hpp"
#include "master/app/driver.hpp"
#include "master/resume/identity.hpp"

namespace tessarun::master {

/// A job's --checkpoint file. It does nothing if no file was named.
class Checkpoint {
 public:
  struct Spec {
    SealedFormat format;
    std::function<Identity()> identity;
    /// For a format that had versions without named fields; see master/released.
    std::function<Bytes()> released_inputs{};
    CrcFinder crc_of{};  ///< A quicker way than rank 0's alone.
  };

  /// Throws InputError if the file is damaged, or is another job's.
  Checkpoint(const Job& job, const Spec& spec);

  /// What an earlier run saved, or null. It is open until the first save.
  [[nodiscard]] Unsealed* saved() { return saved_ ? &*saved_ : nullptr; }
  [[nodiscard]] const Owner& owner() const { return owner_; }

  /// Throws WriteError, and then the last good file stands.
  void save(const WritePayload& write_payload);

 private:
  void rescue_drafts(const CrcFinder& crc_of);
  void require_same_job(const Spec& spec) const;

  std::filesystem::path path_;
  SealedFormat format_;
  Identity identity_;
  Owner owner_;
  std::optional<Unsealed> saved_;
  std::optional<std::uint64_t> seal_;  ///< Of the file as this job last saw it.
};

}  // namespace tessarun::master

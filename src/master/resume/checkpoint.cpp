#include "master/resume/checkpoint.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "common/io/files.hpp"
#include "common/store/checksum.hpp"
#include "common/text/errors.hpp"

namespace tessarun::master {

Checkpoint::Checkpoint(const Job& job, const Spec& spec)
    : path_(job.options.checkpoint), format_(spec.format) {
  if (path_.empty()) return;
  if (is_device_or_pipe(path_)) throw InputError(path_, "a checkpoint must be a plain file");
  identity_ = spec.identity();
  if (exists(path_)) {
    saved_ = read_sealed(path_, format_, spec.crc_of);
    require_same_job(spec);
  }
  if (job.outputs.claim(path_).is_locked()) rescue_drafts(spec.crc_of);
  seal_ = seal_of(path_);
  owner_ = {.checkpoint = resolved(path_),
            .identity = identity_.hash(),
            .is_resumed = saved_.has_value()};
  if (saved_) job.log.info("resuming from " + path_.string());
}

void Checkpoint::require_same_job(const Spec& spec) const {
  std::string cause;
  if (saved_->fields) {
    const std::vector<std::string> differences = identity_.differences_from(*saved_->fields);
    if (differences.empty()) return;
    cause = fmt::format("{}", fmt::join(differences | std::views::take(4), "; "));
  } else {
    if (saved_->input_hash == hash_of(spec.released_inputs())) return;
    cause = fmt::format("its older format does not say which of these differs: {}",
                        fmt::join(identity_.fields() | std::views::keys, ", "));
  }
  throw InputError(path_, fmt::format("this is another job's checkpoint: {}; resume with the same "
                                      "input, or name another file",
                                      cause));
}

// A run that was killed while it waited for the disk has left its newest save whole, but unnamed.
void Checkpoint::rescue_drafts(const CrcFinder& crc_of) {
  for (const std::filesystem::path& draft : drafts_of(path_)) {
    try {
      const NamedFields fields = read_sealed(draft, format_, crc_of).fields.value_or(NamedFields{});
      if (identity_.differences_from(fields).empty()) {
        OutputStream(open_file(draft, "ab"), path_).publish(draft, resolved(path_));
        saved_ = read_sealed(path_, format_, crc_of);
      }
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it was cut short.
    }
    std::error_code ignored;
    remove(draft, ignored);
  }
}

void Checkpoint::save(const WritePayload& write_payload) {
  if (path_.empty()) return;
  saved_.reset();
  // Some cluster file systems lock only within a node, or not at all.
  if (const auto seal = seal_of(path_); seal && seal != seal_) {
    throw WriteError(std::make_error_code(std::errc::device_or_resource_busy),
                     path_.string() + ": another job has written to it, so this one is not saved");
  }
  write_sealed(path_, format_, identity_.fields(), write_payload);
  seal_ = seal_of(path_);
}

}  // namespace tessarun::master

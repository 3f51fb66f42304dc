#include "master/outputs/growing_file.hpp"

#include <unistd.h>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"

namespace tessarun::master {

namespace fs = std::filesystem;

void refuse_changed_output(const fs::path& path) {
  throw InputError(path,
                   "the checkpoint counts it as written, but it is missing or changed; give the "
                   "earlier run's output, or remove the checkpoint to start again");
}

bool GrowingFile::is_stream(const fs::path& path) { return path == "-" || is_device_or_pipe(path); }

GrowingFile::GrowingFile(Outputs& outputs, fs::path path, const Owner& owner, Written start,
                         bool is_whole)
    : path_(std::move(path)), can_resume_(!owner.checkpoint.empty()), length_(start.count) {
  std::FILE* stream = nullptr;
  if (is_stream(path_)) {
    outputs.note_stream();
    // NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): a failed dup gives null, as wanted.
    stream = path_ == "-" ? fdopen(dup(STDOUT_FILENO), "wb") : open_file(path_, "wb");
  } else {
    require_writable(path_);
    claim_ = &outputs.claim_file(path_);
    if (!take_over_draft(owner, start, is_whole)) return;
    stream = open_file(draft_, "ab");
  }
  if (stream == nullptr)
    throw InputError(path_, "cannot write it: " + std::generic_category().message(errno));
  stream_.emplace(stream, path_);
}

bool GrowingFile::take_over_draft(const Owner& owner, Written start, bool is_whole) {
  const fs::path draft = path_.string() + ".part";
  const bool has_draft = exists(draft);
  if (has_draft) claim_->require_no_owner_but(owner, draft);
  if (!claim_->note() && has_draft && start.count == 0 && !owner.is_resumed) {
    throw InputError(draft,
                     "this may be a stopped job's output; finish that job with its --checkpoint, "
                     "name another output, or remove it");
  }
  const bool is_committed = is_whole && !has_draft;
  const fs::path& kept = is_committed ? path_ : draft;
  if (start.count > 0 &&
      (!is_regular_file(kept) || (is_committed && file_size(kept) != start.count) ||
       checksum_.add_file(kept, start.count) != start.count ||
       (start.digest != 0 && checksum_.value() != start.digest))) {
    refuse_changed_output(kept);
  }
  if (is_committed) return false;
  claim_->leave_note({.owner = owner});
  std::error_code error;
  if (has_draft) resize_file(draft, start.count, error);
  if (error) throw InputError(draft, "cannot write it: " + error.message());
  draft_ = draft;
  return true;
}

GrowingFile::~GrowingFile() {
  std::error_code ignored;
  if (draft_.empty() || (can_resume_ && length_ > 0)) return;
  fs::remove(draft_, ignored);
  claim_->clear_note();
}

void GrowingFile::append(std::string_view data) {
  stream_.value().write(data);
  checksum_.add(data);
  length_ += data.size();
}

Written GrowingFile::sync() {
  if (stream_) stream_->flush();
  return {.count = length_, .digest = checksum_.value()};
}

void GrowingFile::commit() {
  if (stream_) stream_->publish(draft_, path_);
  if (claim_ != nullptr) claim_->clear_note();
  draft_.clear();
}

}  // namespace tessarun::master

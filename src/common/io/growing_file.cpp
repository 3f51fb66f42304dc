#include "common/io/growing_file.hpp"

#include <unistd.h>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"

namespace tessarun {

namespace fs = std::filesystem;

GrowingFile::GrowingFile(fs::path path, std::uint64_t kept_bytes, bool can_resume)
    : path_(std::move(path)), length_(kept_bytes), can_resume_(can_resume) {
  std::error_code error;
  std::FILE* stream = nullptr;
  if (path_ == "-" || fs::is_other(path_, error)) {
    if (can_resume)
      throw InputError(path_, "a stream cannot be resumed; name a file, or leave out --checkpoint");
    // NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): a failed dup gives null, as wanted.
    stream = path_ == "-" ? fdopen(dup(STDOUT_FILENO), "wb") : std::fopen(path_.c_str(), "wb");
  } else {
    require_writable(path_);
    draft_ = draft_of(path_);
    if (kept_bytes > 0) {
      if (fs::file_size(draft_, error) < kept_bytes || error) {
        throw InputError(draft_,
                         "the earlier run's output is missing or cut short; give that run's -o, or "
                         "remove the checkpoint to start again");
      }
      fs::resize_file(draft_, kept_bytes, error);
    }
    stream = std::fopen(draft_.c_str(), kept_bytes > 0 ? "ab" : "wb");
  }
  if (stream == nullptr)
    throw InputError(path_, "cannot write it: " + std::generic_category().message(errno));
  stream_ = std::make_unique<OutputStream>(stream, path_);
}

GrowingFile::~GrowingFile() {
  std::error_code ignored;
  if (!draft_.empty() && !can_resume_) fs::remove(draft_, ignored);
}

void GrowingFile::append(std::string_view data) {
  stream_->write(data);
  length_ += data.size();
}

std::uint64_t GrowingFile::sync() {
  stream_->flush();
  return length_;
}

void GrowingFile::commit() {
  stream_->publish(draft_, path_);
  draft_.clear();
}

}  // namespace tessarun

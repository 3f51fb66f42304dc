#include "common/io/output_stream.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace tessarun {

OutputStream::OutputStream(std::FILE* stream, const std::filesystem::path& name) : stream_(stream) {
  const int cause = errno;
  name_ = name;
  errno = cause;
  require(stream != nullptr);
  is_pipe_ = lseek(fileno(stream), 0, SEEK_CUR) < 0;
}

void OutputStream::write(std::string_view data) {
  const PipeWait wait(is_pipe_);
  require(data.empty() || std::fwrite(data.data(), 1, data.size(), stream_.get()) == data.size());
  position_ += data.size();
  // One wait for the disk must not last so long that it looks like a hang.
  if ((unflushed_bytes_ += data.size()) > std::size_t{1} << 30) flush();
}

void OutputStream::skip(std::uint64_t bytes) {
  require(fseeko(stream_.get(), static_cast<off_t>(bytes), SEEK_CUR) == 0);
  position_ += bytes;
}

// Pipes and terminals answer fsync() with EINVAL.
void OutputStream::flush() {
  const PipeWait wait(is_pipe_);
  unflushed_bytes_ = 0;
  require(std::fflush(stream_.get()) == 0 &&
          (fsync(fileno(stream_.get())) == 0 || errno == EINVAL));
}

void OutputStream::publish(const std::filesystem::path& draft,
                           const std::filesystem::path& destination) {
  flush();
  require(draft.empty() || std::rename(draft.c_str(), destination.c_str()) == 0);
}

void OutputStream::require(bool success) const {
  if (!success) fail(errno);
}

void OutputStream::fail(int cause) const {
  throw WriteError(cause, std::generic_category(), name_.string() + ": cannot write it");
}

}  // namespace tessarun

#include "common/io/file_part.hpp"

#include <unistd.h>

#include <algorithm>

namespace tessarun {
namespace {

std::uint64_t page_bytes() { return sysconf(_SC_PAGESIZE); }

}  // namespace

void FilePart::Ends::write_to(OutputFile& file) const {
  if (error != 0) file.fail(error);
  file.write(head);
  file.skip(middle_bytes);
  file.write(tail);
}

bool FilePart::can_reach(const std::filesystem::path& draft) {
  return !draft.empty() && access(draft.c_str(), W_OK) == 0;
}

FilePart::FilePart(const std::filesystem::path& draft, std::uint64_t offset, std::uint64_t length)
    : head_bytes_(std::min(length, (page_bytes() - offset % page_bytes()) % page_bytes())),
      middle_left_((length - head_bytes_) / page_bytes() * page_bytes()),
      ends_{.middle_bytes = middle_left_} {
  if (middle_left_ > 0)
    attempt([&] { stream_.emplace(open_file(draft, "r+b"), draft).skip(offset + head_bytes_); });
}

void FilePart::attempt(const std::function<void()>& action) {
  try {
    if (ends_.error == 0) action();
  } catch (const WriteError& error) {
    ends_.error = error.code().value();
  }
}

void FilePart::write(std::string_view data) {
  const auto take = [&](std::uint64_t most) {
    const std::string_view first = data.substr(0, most);
    data.remove_prefix(first.size());
    return first;
  };
  ends_.head += take(head_bytes_ - ends_.head.size());
  const std::string_view middle = take(middle_left_);
  middle_left_ -= middle.size();
  if (!middle.empty()) attempt([&] { stream_.value().write(middle); });
  ends_.tail += data;
}

FilePart::Ends FilePart::finish() {
  if (stream_) attempt([&] { stream_->flush(); });
  return std::move(ends_);
}

}  // namespace tessarun

#include "common/life/files/text_source.hpp"

#include <zlib.h>

#include <algorithm>
#include <utility>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::life {
namespace {

constexpr std::size_t block_bytes = 1 << 16;
constexpr std::size_t longest_peek = 1024;
// A compressed file may unpack to the larger of these. Soups shrink about fourfold.
constexpr std::uint64_t any_files_text_bytes = std::uint64_t{256} << 20;
constexpr std::uint64_t largest_expansion = 100;

}  // namespace

void TextSource::Close::operator()(gzFile_s* file) const { gzclose(file); }

TextSource::TextSource(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code ignored;
  if (is_directory(path_, ignored)) throw InputError(path_, "this is a folder, not a pattern file");
  file_.reset(gzopen(path_.c_str(), "rb"));
  if (!file_) throw_unreadable(path_);
  const std::uint64_t bytes = is_regular_file(path_, ignored) ? file_size(path_, ignored) : 0;
  most_text_bytes_ = std::max(any_files_text_bytes, largest_expansion * bytes);
  refill();
  next_ = buffer_.size() - start_of_text(buffer_, path_).size();
}

TextSource::TextSource(std::filesystem::path path, std::uint64_t from, std::uint64_t to)
    : path_(std::move(path)),
      file_(gzopen(path_.c_str(), "rb")),
      text_bytes_(from),
      most_text_bytes_(to),
      end_(to) {
  // Once zlib has seen that it is plain, it seeks without reading.
  if (!file_ || gzdirect(file_.get()) == 0 ||
      gzseek(file_.get(), static_cast<z_off_t>(from), SEEK_SET) < 0)
    throw_unreadable(path_);
}

std::optional<std::uint64_t> TextSource::offset() const {
  if (gzdirect(file_.get()) == 0) return std::nullopt;
  return text_bytes_ - (buffer_.size() - next_);
}

bool TextSource::refill() {
  buffer_.erase(0, std::exchange(next_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + block_bytes);
  const int count = gzread(file_.get(), &buffer_[kept],
                           static_cast<unsigned>(std::min(block_bytes, end_ - text_bytes_)));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw_unreadable(path_);
  if (status != Z_OK) throw InputError(path_, "the gzip data is damaged or cut short");
  text_bytes_ += count;
  if (text_bytes_ > most_text_bytes_) {
    const std::string limit = size_text(most_text_bytes_);
    throw InputError(
        path_,
        is_regular_file(path_)
            ? "it unpacks to over the limit of " + limit + "; if that is meant, gunzip it first"
            : "a pipe may bring " + limit + " of text; if more is meant, save it as a file");
  }
  checksum_ = static_cast<std::uint32_t>(
      crc32(checksum_, reinterpret_cast<const Bytef*>(&buffer_[kept]), count));
  buffer_.resize(kept + count);
  return count > 0;
}

std::string_view TextSource::peek_line() {
  if (buffer_.size() - next_ < longest_peek) refill();
  const std::string_view ahead = std::string_view(buffer_).substr(next_, longest_peek);
  return trimmed(ahead.substr(0, ahead.find_first_of("\r\n")));
}

std::string TextSource::take_line() {
  std::string line(peek_line());
  int character = get();
  while (character != '\n' && character != end) character = get();
  return line;
}

std::uint32_t TextSource::finish() {
  while (!at_end()) next_ = buffer_.size();
  return checksum_;
}

void TextSource::refuse(const std::string& cause) const { throw InputError(path_, line_, cause); }

std::string_view trimmed(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t") + 1);
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

}  // namespace tessarun::life

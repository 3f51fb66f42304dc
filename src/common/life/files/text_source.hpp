#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct gzFile_s;

namespace tessarun::life {

/// The text of a file of any length, gzipped or not, with every line ending read as '\n' and
/// without a byte-order mark. All failures throw InputError.
class TextSource {
 public:
  static constexpr int end = -1;

  explicit TextSource(std::filesystem::path path);
  /// Some bytes of a file that is not gzipped.
  TextSource(std::filesystem::path path, std::uint64_t from, std::uint64_t to);

  /// Where the next character is in the file. Nothing if that is gzipped.
  [[nodiscard]] std::optional<std::uint64_t> offset() const;

  /// The next character, or `end`.
  int get() {
    if (next_ == buffer_.size() && !refill()) return end;
    const auto character = static_cast<unsigned char>(buffer_[next_++]);
    line_ += static_cast<std::size_t>(at_line_start_);
    at_line_start_ = character == '\n' || character == '\r';
    if (character != '\r') return character;
    if ((next_ < buffer_.size() || refill()) && buffer_[next_] == '\n') ++next_;
    return '\n';
  }

  [[nodiscard]] bool at_end() { return next_ == buffer_.size() && !refill(); }

  /// The start of the rest of the line, without blanks at either end. Valid until the next call.
  [[nodiscard]] std::string_view peek_line();
  /// The same, moving on to the next line.
  std::string take_line();

  /// Reads to the end, which verifies a gzip stream. Returns the CRC-32 of all the text.
  std::uint32_t finish();

  /// Names the file, and the line of the last character that was taken.
  [[noreturn]] void refuse(const std::string& cause) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  struct Close {
    void operator()(gzFile_s* file) const;
  };

  /// Returns whether there was more.
  bool refill();

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, Close> file_;
  std::string buffer_;
  std::size_t next_ = 0;
  std::uint64_t text_bytes_ = 0;
  std::uint64_t most_text_bytes_ = 0;
  std::uint64_t end_ = UINT64_MAX;
  std::size_t line_ = 0;
  bool at_line_start_ = true;
  std::uint32_t checksum_ = 0;
};

[[nodiscard]] std::string_view trimmed(std::string_view text);

}  // namespace tessarun::life

#pragma once

// Slow to compile: include it from source files and from templates that need it, nowhere else.

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/array.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <sstream>
#include <utility>

#include "common/io/bytes.hpp"

namespace tessarun {

/// The header would tie the bytes to one Boost release, and the locale facet doubles the cost.
inline constexpr unsigned archive_flags = boost::archive::no_header | boost::archive::no_codecvt;

template <class... Values>
void write_archive(std::streambuf& buffer, const Values&... values) {
  boost::archive::binary_oarchive archive(buffer, archive_flags);
  (archive << ... << values);
}

/// Reads what write_archive() wrote for the same types. Verify a file's checksum before calling
/// this.
template <class... Values>
void read_archive(std::streambuf& buffer, Values&... values) {
  boost::archive::binary_iarchive archive(buffer, archive_flags);
  (archive >> ... >> values);
}

/// Takes sputn() only. Unlike std::stringbuf, it copies a long run of bytes once.
class AppendingBuffer final : public std::streambuf {
 public:
  Bytes bytes;

 private:
  std::streamsize xsputn(const char* data, std::streamsize count) override {
    constexpr std::size_t room_for_more = 128;
    const std::size_t size = bytes.size() + count;
    if (size > bytes.capacity()) bytes.reserve(size + room_for_more);
    bytes.append(data, count);
    return count;
  }
};

template <class Value>
[[nodiscard]] Bytes to_bytes(const Value& value) {
  AppendingBuffer buffer;
  write_archive(buffer, value);
  return std::move(buffer.bytes);
}

/// `bytes` must come from to_bytes<Value>.
template <class Value>
[[nodiscard]] Value from_bytes(Bytes bytes) {
  std::stringbuf buffer(std::move(bytes), std::ios::in);
  Value value{};
  read_archive(buffer, value);
  return value;
}

}  // namespace tessarun

#pragma once

#include <boost/serialization/binary_object.hpp>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace tessarun {

// For messages only: plain values as their bytes, which is many times faster than field by
// field.

template <class Archive, class Value>
requires std::is_trivially_copyable_v<Value>
void serialize_raw(Archive& archive, Value& value) {
  archive& boost::serialization::make_binary_object(&value, sizeof value);
}

template <class Archive, class Value>
requires std::is_trivially_copyable_v<Value>
void serialize_raw(Archive& archive, std::vector<Value>& values) {
  std::uint64_t count = values.size();
  archive& count;
  values.resize(count);
  if (count == 0) return;
  archive& boost::serialization::make_binary_object(values.data(), count * sizeof(Value));
}

template <class Archive, class... Values>
requires(sizeof...(Values) > 1) void serialize_raw(Archive& archive, Values&... values) {
  (serialize_raw(archive, values), ...);
}

}  // namespace tessarun

#pragma once

// Archives for messages, which the master handles by the hundred thousand. They take the same
// serialize() members as Boost's, whose set-up alone takes longer than the rest of a message.
//
// A number is its bytes in the machine's order. A string, vector or map is a 64-bit count and then
// its items, and a struct is its members in turn. There are no tags, versions or padding, so both
// ends must be the same build, and nothing in this format is stored.

#include <boost/serialization/binary_object.hpp>
#include <boost/serialization/version.hpp>
#include <cstdint>
#include <cstring>
#include <map>
#include <string_view>
#include <type_traits>
#include <utility>

#include "common/io/bytes.hpp"

namespace tessarun::farm {

template <class Value>
concept Number = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

template <class Value>
concept Sequence = requires(Value value) {
  value.resize(0);
};

/// Walks a value, and calls `port.pass(data, bytes)` for each run of bytes in it.
template <class Port>
class Wire {
 public:
  using is_loading = std::bool_constant<Port::loads>;

  Port port;

  template <class Value>
  Wire& operator&(Value& value) {
    if constexpr (Number<Value>) {
      port.pass(&value, sizeof value);
    } else if constexpr (Sequence<Value>) {
      const std::uint64_t count = passed_count(value.size());
      if constexpr (Port::loads) value.resize(count);
      pass_items(value);
    } else {
      value.serialize(*this, boost::serialization::version<Value>::value);
    }
    return *this;
  }

  Wire& operator&(Bytes& bytes) {
    const std::uint64_t count = passed_count(bytes.size());
    if constexpr (Port::loads) {
      bytes = port.take(count);
    } else {
      port.pass(bytes.data(), count);
    }
    return *this;
  }

  template <class Key, class Value>
  Wire& operator&(std::map<Key, Value>& map) {
    for (std::uint64_t count = passed_count(map.size()); Port::loads && count > 0; --count) {
      Key key{};
      *this& key;
      *this& map[key];
    }
    for (auto entry = map.begin(); !Port::loads && entry != map.end(); ++entry) {
      Key key = entry->first;
      *this& key & entry->second;
    }
    return *this;
  }

  Wire& operator&(const boost::serialization::binary_object& object) {
    port.pass(const_cast<void*>(object.m_t), object.m_size);
    return *this;
  }

 private:
  std::uint64_t passed_count(std::uint64_t count) {
    port.pass(&count, sizeof count);
    return count;
  }

  template <class Items>
  void pass_items(Items& items) {
    if constexpr (Number<typename Items::value_type>) {
      if (!items.empty()) port.pass(items.data(), items.size() * sizeof items[0]);
    } else {
      for (auto& item : items) *this& item;
    }
  }
};

struct SizingPort {
  static constexpr bool loads = false;
  std::size_t size = 0;
  void pass(const void* /*data*/, std::size_t count) { size += count; }
};

struct WritingPort {
  static constexpr bool loads = false;
  Bytes bytes;
  void pass(const void* data, std::size_t count) {
    bytes.append(static_cast<const char*>(data), count);
  }
};

struct ReadingPort {
  static constexpr bool loads = true;
  std::string_view rest;
  /// Throws if there is too little.
  std::string_view take(std::size_t count) {
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  }
  void pass(void* data, std::size_t count) { std::memcpy(data, take(count).data(), count); }
};

/// For numbers, strings, vectors, maps, serialize_raw(), and types made only of those.
template <class Value>
[[nodiscard]] Bytes to_wire(const Value& value) {
  auto& source = const_cast<Value&>(value);  // serialize() also loads, so it is not const.
  Wire<SizingPort> sizer;
  sizer& source;
  Wire<WritingPort> writer;
  writer.port.bytes.reserve(sizer.port.size + 1);  // A round gets a mark.
  writer& source;
  return std::move(writer.port.bytes);
}

template <class Value>
[[nodiscard]] Value from_wire(std::string_view bytes) {
  Wire<ReadingPort> reader{{bytes}};
  Value value{};
  reader& value;
  return value;
}

}  // namespace tessarun::farm

// How values lie in stored files.
//
// A struct's serialize() is for messages, and may change freely. What is stored of it is the list
// of members in its StoredLayout, so a new member changes no file, and a struct without a
// StoredLayout cannot be stored. A released StoredLayout is frozen: to store more, raise the
// format's version and append.
#pragma once

#include <algorithm>
#include <array>
#include <boost/serialization/map.hpp>
#include <boost/serialization/version.hpp>
#include <cstring>
#include <ranges>
#include <span>

#include "common/store/archive.hpp"
#include "common/store/sealed_file.hpp"

namespace tessarun {

/// A StoredLayout that is a class of Boost's archive.
template <auto... Members>
struct Fields {
  static constexpr bool is_packed = false;
  static constexpr int class_version = 0;

  static void for_each(auto& value, auto visit) { (visit(value.*Members), ...); }
};

/// One that is nothing but its numbers, end to end. A vector of them is a count and then the same.
template <auto... Members>
struct Packed : Fields<Members...> {
  static constexpr bool is_packed = true;
};

namespace layout {

template <class Value>
concept Number = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

template <class Value>
concept Pair =
    std::same_as<Value, std::pair<typename Value::first_type, typename Value::second_type>>;

/// Whether it holds no struct, so that Boost's own layout is a fixed one.
template <class Value>
constexpr bool is_plain() {
  if constexpr (std::ranges::range<Value>) {
    return is_plain<std::ranges::range_value_t<Value>>();
  } else if constexpr (Pair<Value>) {
    return is_plain<typename Value::first_type>() && is_plain<typename Value::second_type>();
  } else {
    return Number<Value>;
  }
}

template <class Value>
void for_each_number(Value& value, auto visit) {
  if constexpr (Number<Value>) {
    visit(value);
  } else if constexpr (std::ranges::range<Value>) {
    for (auto& item : value) for_each_number(item, visit);
  } else {
    StoredLayout<std::remove_const_t<Value>>::for_each(
        value, [&visit](auto& member) { for_each_number(member, visit); });
  }
}

template <class Archive, class Value>
void transfer_packed(Archive& archive, std::span<Value> values) {
  std::size_t size = 0;
  for_each_number(values, [&size](const auto& number) { size += sizeof number; });
  Bytes bytes(size, '\0');
  char* next = bytes.data();
  if constexpr (Archive::is_loading::value) {
    archive.load_binary(next, size);
    for_each_number(values, [&next](auto& number) {
      std::memcpy(&number, std::exchange(next, next + sizeof number), sizeof number);
    });
  } else {
    for_each_number(values, [&next](const auto& number) {
      std::memcpy(std::exchange(next, next + sizeof number), &number, sizeof number);
    });
    archive.save_binary(bytes.data(), size);
  }
}

template <class Archive, class Value>
void transfer(Archive& archive, Value& value);

/// Stands for a struct, or a vector of them, in Boost's archive.
template <class Value>
struct Frozen {
  Value& value;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    if constexpr (std::ranges::range<Value>) {
      std::uint64_t count = value.size();
      std::uint32_t item_version = StoredLayout<typename Value::value_type>::class_version;
      archive& count& item_version;
      for (std::uint64_t index = 0; index < count; ++index)
        transfer(archive, index < value.size() ? value[index] : value.emplace_back());
    } else {
      StoredLayout<Value>::for_each(value, [&archive](auto& member) { transfer(archive, member); });
      if constexpr (Archive::is_loading::value && requires { StoredLayout<Value>::restore(value); })
        StoredLayout<Value>::restore(value);
    }
  }
};

template <class Archive, class Value>
void transfer(Archive& archive, Value& value) {
  if constexpr (std::same_as<Value, bool>) {
    auto flag = static_cast<std::uint8_t>(value);
    archive& flag;
    if (flag > 1) throw std::out_of_range("a flag is neither on nor off");
    if constexpr (Archive::is_loading::value) value = flag == 1;
  } else if constexpr (is_plain<Value>()) {
    archive& value;
  } else if constexpr (requires { requires StoredLayout<Value>::is_packed; }) {
    transfer_packed(archive, std::span(&value, 1));
  } else if constexpr (requires { requires StoredLayout<typename Value::value_type>::is_packed; }) {
    constexpr std::uint64_t block = 4096;  // A false count then runs out of file, not of memory.
    std::uint64_t count = value.size();
    archive& count;
    for (std::uint64_t first = 0; first < count; first += block) {
      const std::uint64_t size = std::min(block, count - first);
      if constexpr (Archive::is_loading::value) value.resize(first + size);
      transfer_packed(archive, std::span(value).subspan(first, size));
    }
  } else {
    Frozen<Value> frozen{value};  // NOLINT(misc-const-correctness): Boost loads no const object.
    archive& frozen;
  }
}

}  // namespace layout

/// Appends one archive to a payload.
template <class... Values>
void write_stored(std::streambuf& file, const Values&... values) {
  boost::archive::binary_oarchive archive(file, archive_flags);
  (layout::transfer(archive, const_cast<Values&>(values)), ...);
}

/// For a hash.
template <class... Values>
[[nodiscard]] Bytes stored_bytes(const Values&... values) {
  AppendingBuffer buffer;
  write_stored(buffer, values...);
  return std::move(buffer.bytes);
}

/// Reads what write_stored() wrote, into values whose vectors are empty. Throws InputError if the
/// payload, though its checksum is right, is not what its format promises.
template <class... Values>
void read_stored(Unsealed& file, Values&... values) {
  try {
    boost::archive::binary_iarchive archive(file.payload, archive_flags);
    (layout::transfer(archive, values), ...);
  } catch (const std::exception&) {
    file.refuse_as_damaged();
  }
}

}  // namespace tessarun

template <class Value>
requires(tessarun::StoredLayout<Value>::class_version >
         0) struct boost::serialization::version<tessarun::layout::Frozen<Value>>
    : mpl::int_<tessarun::StoredLayout<Value>::class_version> {
};

#pragma once

#include <bit>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <vector>

#include "common/io/bytes.hpp"
#include "common/scene/vector.hpp"

namespace tessarun::scene {

static_assert(std::endian::native == std::endian::little, "the formats are little-endian");
static_assert(sizeof(Vector32) == 3 * sizeof(float) && sizeof(Vector) == 3 * sizeof(double));

template <class Value>
requires std::is_trivially_copyable_v<Value>
void append_binary(Bytes& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class Value>
requires std::is_trivially_copyable_v<Value>
[[nodiscard]] std::string_view binary_of(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

/// The value whose bytes start at `from`, which need not be aligned.
template <class Value>
[[nodiscard]] Value value_at(const void* from) {
  Value value;
  std::memcpy(static_cast<void*>(&value), from, sizeof value);
  return value;
}

}  // namespace tessarun::scene

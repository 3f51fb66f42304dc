#pragma once

#include <boost/serialization/map.hpp>
#include <cstdint>
#include <map>
#include <stdexcept>

namespace tessarun::farm {

/// A result made of values named by their place in the problem. Use it where sums would depend on
/// the order of arrival: the driver reads the values in key order, whoever computed them.
template <class Value, class Key = std::uint64_t>
using Keyed = std::map<Key, Value>;

/// The merge() of keyed results. Each key must be computed once.
template <class Value, class Key>
void join(Keyed<Value, Key>& result, Keyed<Value, Key> other) {
  result.merge(other);
  if (!other.empty()) throw std::logic_error("two tasks gave a value for the same key");
}

}  // namespace tessarun::farm

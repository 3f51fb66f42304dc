#pragma once

#include <string>

namespace tessarun {

/// Binary data, such as a serialised value.
using Bytes = std::string;

/// What files hold of a type; see store/layout.hpp.
template <class Value>
struct StoredLayout;

}  // namespace tessarun

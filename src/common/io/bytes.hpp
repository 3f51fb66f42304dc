#pragma once

#include <string>

namespace tessarun {

/// Binary data, such as a serialised value.
using Bytes = std::string;

}  // namespace tessarun

#pragma once

#include <string_view>

namespace tessarun::master {

[[nodiscard]] std::string_view version();

/// The commit that was built, or "unknown" outside a git checkout.
[[nodiscard]] std::string_view commit();

/// Its name and version.
[[nodiscard]] std::string_view compiler();

}  // namespace tessarun::master

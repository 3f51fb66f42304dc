#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "common/text/errors.hpp"

namespace tessarun::test {

/// A fresh folder, removed with all that it holds.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(std::string_view name = "") const { return folder_ / name; }

  /// Returns the file's path.
  [[nodiscard]] std::string file(std::string_view name, std::string_view content) const;

 private:
  std::filesystem::path folder_;
};

/// A path from the project's root.
[[nodiscard]] inline std::string source_path(std::string_view name) {
  return std::filesystem::path(SOURCE_DIR) / name;
}

/// Matches a function that throws an InputError whose message holds `words`.
[[nodiscard]] inline auto is_refused_with(const std::string& words) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

}  // namespace tessarun::test

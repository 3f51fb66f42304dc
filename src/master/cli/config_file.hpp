#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tessarun::master {

struct ConfigEntry {
  std::string key;                  ///< With dashes for underscores.
  std::vector<std::string> values;  ///< As they would be typed; several come from a list.
  std::size_t line = 0;
};

/// Reads a TOML file of plain `key = value` lines. Throws InputError.
[[nodiscard]] std::vector<ConfigEntry> read_config_file(const std::filesystem::path& path);

}  // namespace tessarun::master

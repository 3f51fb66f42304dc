#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tessarun::master {

struct ConfigEntry {
  std::string key;                  ///< With dashes for underscores.
  std::vector<std::string> values;  ///< As they would be typed; several come from a list.
  std::size_t line = 0;
  std::string section;  ///< Empty for the lines above the first.
};

/// Reads a TOML file of plain `key = value` lines, which may stand under one of `sections`.
/// Those come first. The lines under one of `tables` are its values, as NAME=VALUE. Throws
/// InputError.
[[nodiscard]] std::vector<ConfigEntry> read_config_file(
    const std::filesystem::path& path, const std::vector<std::string>& sections,
    const std::vector<std::string>& tables = {});

}  // namespace tessarun::master

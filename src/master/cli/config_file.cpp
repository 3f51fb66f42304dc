#include "master/cli/config_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <optional>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::master {
namespace {

constexpr std::size_t max_config_bytes = std::size_t{16} * 1024;

std::optional<std::string> as_typed(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return fmt::format("{}", number->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* truth = node.as_boolean()) return fmt::format("{}", truth->get());
  if (const auto* time = node.as_time()) {
    const auto [hour, minute, second, nanosecond] = time->get();
    return fmt::format("{}:{}:{}", hour, minute, second + nanosecond * 1e-9);
  }
  return std::nullopt;
}

toml::table parse_toml(const std::filesystem::path& path) {
  try {
    return toml::parse(read_file(path, max_config_bytes));
  } catch (const toml::parse_error& error) {
    throw InputError(path, error.source().begin.line,
                     fmt::format("not valid TOML: {}; save it as UTF-8, put text and times in "
                                 "straight quotes, and write / in paths",
                                 error.description()));
  }
}

std::vector<ConfigEntry> entries_of(const toml::table& table, const std::filesystem::path& path,
                                    const std::string& section) {
  std::vector<ConfigEntry> entries;
  for (const auto& [name, node] : table) {
    const std::size_t line = name.source().begin.line;
    std::vector<std::string> values;
    const auto add = [&, &key = name](const toml::node& item) {
      const auto value = as_typed(item);
      if (!value) {
        throw InputError(
            path, line,
            fmt::format(
                "{} is not a single value; write plain `flag = value` or `flag = [list]` lines, "
                "without sections",
                quoted_word(key.str())));
      }
      if (printable(*value) != *value) {
        throw InputError(
            path, line,
            fmt::format("in {}, a backslash has made a control character; write / in paths",
                        quoted_word(key.str())));
      }
      values.push_back(*value);
    };
    if (const toml::array* list = node.as_array()) {
      std::ranges::for_each(*list, add);
    } else {
      add(node);
    }
    std::string key(name.str());
    std::ranges::replace(key, '_', '-');
    if (std::ranges::count(entries, key, &ConfigEntry::key) > 0) {
      throw InputError(path, line, fmt::format("{} is given twice", quoted_word(key)));
    }
    entries.push_back({key, values, line, section});
  }
  return entries;
}

std::vector<std::string> named_values_of(const toml::table& table,
                                         const std::filesystem::path& path) {
  std::vector<std::string> values;
  for (const auto& [name, node] : table) {
    std::vector<std::string> parts;
    const auto add = [&, &key = name](const toml::node& item) {
      const auto value = as_typed(item);
      if (!value)
        throw InputError(path, key.source().begin.line,
                         fmt::format("{} has no plain value; put a name with dots in quotes",
                                     quoted_word(key.str())));
      parts.push_back(*value);
    };
    if (const toml::array* list = node.as_array()) {
      std::ranges::for_each(*list, add);
    } else {
      add(node);
    }
    values.push_back(fmt::format("{}={}", name.str(), fmt::join(parts, ",")));
  }
  return values;
}

}  // namespace

std::vector<ConfigEntry> read_config_file(const std::filesystem::path& path,
                                          const std::vector<std::string>& sections,
                                          const std::vector<std::string>& tables) {
  toml::table file = parse_toml(path);
  std::vector<ConfigEntry> entries;
  for (const std::string& key : tables) {
    if (const toml::table* table = file[key].as_table()) {
      entries.push_back({key, named_values_of(*table, path), table->source().begin.line, {}});
      file.erase(key);
    }
  }
  for (const std::string& section : sections) {
    if (const toml::table* table = file[section].as_table()) {
      std::ranges::move(entries_of(*table, path, section), std::back_inserter(entries));
      file.erase(section);
    }
  }
  std::ranges::move(entries_of(file, path, {}), std::back_inserter(entries));
  return entries;
}

}  // namespace tessarun::master

#include "master/cli/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/cli/config_file.hpp"

namespace tessarun::master {
namespace {

namespace fs = std::filesystem;

bool names_file(const Option& option, const std::string& text) {
  return option.role != Option::Role::value && option.role != Option::Role::flag && !text.empty() &&
         std::ranges::count(option.words, text) == 0;
}

void store(const Option& option, const std::string& text, const std::string& where) {
  try {
    option.set(text);
  } catch (const InputError& expected) {
    throw InputError(
        fmt::format("{} cannot be {}; give {}", where, quoted_word(text), expected.what()));
  }
}

std::vector<std::string> keys_with(const Options& options, bool Option::*trait) {
  std::vector<std::string> keys;
  for (const Option& option : options) {
    if (option.*trait) keys.push_back(option.key());
  }
  return keys;
}

void add_config(const Options& options, const fs::path& path, Settings& settings) {
  const std::vector<std::string> sections = keys_with(options, &Option::has_section);
  const std::vector<std::string> tables = keys_with(options, &Option::takes_table);
  const auto is_on = [&](const std::string& flag) {
    return settings.contains(flag) && lower_case(settings[flag].texts.front()) == "true";
  };
  const std::vector<ConfigEntry> entries = read_config_file(path, sections, tables);
  for (const std::string& section : sections) {
    if (is_on(section) && std::ranges::count(entries, section, &ConfigEntry::section) == 0)
      throw InputError(path, fmt::format("it has no [{0}] section for --{0}", section));
  }
  for (auto [key, values, line, section] : entries) {
    const auto option = std::ranges::find(options, key, &Option::key);
    if (option == options.end() || key == "config" || option->has_section) {
      throw InputError(
          path, line,
          fmt::format("{} is no setting of this command; --help lists them", quoted_word(key)));
    }
    if (values.size() != 1 && !option->repeats) {
      throw InputError(path, line,
                       fmt::format("{} is not a single value; write it as one {}, in quotes",
                                   quoted_word(key), option->value_name));
    }
    if (settings.contains(key) || (!section.empty() && !is_on(section))) continue;
    for (std::string& value : values) {
      if (names_file(*option, value)) value = (path.parent_path() / value).string();
    }
    settings[key] = {values, option->repeats, fmt::format("{}:{}", path.string(), line)};
  }
}

bool follows_output_folder(const Option& option, const std::string& text) {
  return (option.role == Option::Role::output_file || option.role == Option::Role::folder) &&
         option.key() != "trace" && option.key() != "output-dir" && names_file(option, text) &&
         !is_device_or_pipe(text);
}

}  // namespace

Settings apply_settings(const Options& options, Settings typed) {
  if (typed.contains("config") && !typed["config"].texts.front().empty())
    add_config(options, typed["config"].texts.front(), typed);
  std::erase_if(typed, [](const auto& entry) { return entry.second.texts.empty(); });

  for (const Option& option : options) {
    if (!typed.contains(option.key())) continue;
    Setting& setting = typed[option.key()];
    for (std::string& text : setting.texts) {
      if (typed.contains("output-dir") && follows_output_folder(option, text)) {
        const fs::path path = fs::absolute(fs::path(text) / "").lexically_normal().parent_path();
        text = typed["output-dir"].texts.front() / path.filename();
      }
      store(option, text,
            setting.config_line.empty() ? option.long_name()
                                        : setting.config_line + ": " + option.key());
    }
  }
  for (const Option& option : options) {
    if (option.required && !typed.contains(option.key())) {
      throw InputError(fmt::format("the argument '{}' is missing ({}); --help shows examples",
                                   option.long_name(), option.help));
    }
  }
  return typed;
}

std::vector<NamedFile> named_files(const Options& options, const Settings& settings) {
  std::vector<NamedFile> files;
  for (const Option& option : options) {
    if (!settings.contains(option.key()) || option.key() == "output-dir") continue;
    for (const std::string& text : settings.at(option.key()).texts) {
      if (!names_file(option, text)) continue;
      files.push_back({.option = option.names.starts_with('-') ? option.long_name() : "the input",
                       .path = text,
                       .role = option.role,
                       .magic = option.magic});
    }
  }
  return files;
}

}  // namespace tessarun::master

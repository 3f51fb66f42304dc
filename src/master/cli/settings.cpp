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

std::string spoken_name(const Option& option) {
  return option.names.starts_with('-') ? option.long_name() : "the input";
}

void store(const Option& option, const std::string& text, const std::string& where) {
  try {
    option.set(text);
  } catch (const InputError& expected) {
    throw InputError(
        fmt::format("{} cannot be {}; give {}", where, quoted_word(text), expected.what()));
  }
}

void apply_config(const Options& options, const fs::path& path, Settings& settings) {
  std::vector<std::string> sections;
  for (const Option& option : options) {
    if (option.has_section) sections.push_back(option.key());
  }
  const auto is_on = [&](const std::string& flag) {
    return settings.contains(flag) && lower_case(settings[flag].texts.front()) == "true";
  };
  const std::vector<ConfigEntry> entries = read_config_file(path, sections);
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
      store(*option, value, fmt::format("{}:{}: {}", path.string(), line, key));
    }
    settings[key] = {values, option->repeats, true};
  }
}

std::vector<std::pair<const Option*, fs::path>> named_files(const Options& options,
                                                            const Settings& settings) {
  std::vector<std::pair<const Option*, fs::path>> files;
  for (const Option& option : options) {
    if (!settings.contains(option.key())) continue;
    for (const std::string& text : settings.at(option.key()).texts) {
      if (names_file(option, text)) files.emplace_back(&option, text);
    }
  }
  return files;
}

void check_outputs(const Options& options, const Settings& settings) {
  const auto files = named_files(options, settings);
  for (const auto& [output, path] : files) {
    if (output->role == Option::Role::input_file) continue;
    for (const auto& [other, other_path] : files) {
      if (&other_path != &path && is_same_file(path, other_path)) {
        throw InputError(path, fmt::format("it is given for both {} and {}; name another file",
                                           spoken_name(*output), spoken_name(*other)));
      }
      for (const char* ending : {".part", ".lock"}) {
        if (is_same_file(path.string() + ending, other_path))
          throw InputError(other_path, fmt::format("{} needs this name while it runs; rename it",
                                                   output->long_name()));
      }
    }
    if (output->role == Option::Role::output_file) require_writable(path);
  }
}

}  // namespace

Settings apply_settings(const Options& options, Settings typed) {
  for (const Option& option : options) {
    if (!typed.contains(option.key())) continue;
    for (const std::string& text : typed[option.key()].texts)
      store(option, text, option.long_name());
  }
  if (typed.contains("config")) apply_config(options, typed["config"].texts.front(), typed);
  std::erase_if(typed, [](const auto& entry) { return entry.second.texts.empty(); });
  for (const Option& option : options) {
    if (option.required && !typed.contains(option.key())) {
      throw InputError(fmt::format("the argument '{}' is missing ({}); --help shows examples",
                                   option.long_name(), option.help));
    }
  }
  check_outputs(options, typed);
  return typed;
}

std::vector<fs::path> output_files(const Options& options, const Settings& settings) {
  std::vector<fs::path> outputs;
  for (const auto& [option, path] : named_files(options, settings)) {
    if (option->role != Option::Role::input_file) outputs.push_back(path);
  }
  return outputs;
}

}  // namespace tessarun::master

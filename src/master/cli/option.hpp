#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tessarun::master {

/// One flag or argument. The same definition serves the command line, config files and --help.
struct Option {
  enum class Role : std::uint8_t { value, flag, input_file, output_file, folder, checkpoint };

  /// "--threads", "-o,--output", or "file" for an argument. The last name is the config key.
  std::string names;
  std::string value_name;
  std::string help;
  Role role = Role::value;
  /// Stores the user's text, or throws InputError saying what was expected.
  std::function<void(const std::string&)> set;
  bool required = false;
  bool repeats = false;  ///< set() gets every value given, where otherwise the last one wins.
  std::vector<std::string> words{};  ///< Values of a file option that name no file.
  bool is_tuning = false;            ///< It changes how a result is reached, and never the result.
  bool has_section =
      false;  ///< While this flag is on, a config file's [key] overrides the rest of it.
  bool takes_table = false;  ///< In a config file, each line under [key] gives one NAME=VALUE.

  std::string_view magic{};  ///< Of an output that is a sealed file.

  [[nodiscard]] std::string long_name() const { return names.substr(names.rfind(',') + 1); }
  [[nodiscard]] std::string key() const {
    return long_name().substr(long_name().find_first_not_of('-'));
  }
};

using Options = std::vector<Option>;

/// An option of `options` hides one of `more` that has the same key.
[[nodiscard]] Options operator+(Options options, const Options& more);

// Each of these stores into `target`, which must outlive the option and holds its default.

[[nodiscard]] Option flag_option(std::string names, bool& target, std::string help);
[[nodiscard]] Option input_option(std::string names, std::filesystem::path& target,
                                  std::string help);
/// The file is checked and claimed before the run; see Outputs.
/// Given the `extensions` that it can have, a name that promises another format is refused.
[[nodiscard]] Option output_option(std::string names, std::filesystem::path& target,
                                   std::string help, std::vector<std::string> extensions = {});
[[nodiscard]] Option folder_option(std::string names, std::filesystem::path& target,
                                   std::string help);
[[nodiscard]] Option seconds_option(std::string names, std::optional<double>& target,
                                    std::string help);

[[nodiscard]] Option amount_option(std::string names, double& target, double lowest, double highest,
                                   std::string help);
/// Lets a file option be given several times. `make` declares it for one file.
[[nodiscard]] Option files_option(std::vector<std::filesystem::path>& target,
                                  const std::function<Option(std::filesystem::path&)>& make);

[[nodiscard]] Option required(Option option);
[[nodiscard]] Option with_role(Option option, Option::Role role);
[[nodiscard]] Option sealed(Option output, std::string_view magic);
[[nodiscard]] Option tuning(Option option);
[[nodiscard]] Option with_section(Option flag);
[[nodiscard]] Option or_words(Option option, std::vector<std::string> words);

[[nodiscard]] std::uint64_t parse_integer(const std::string& text, std::uint64_t lowest,
                                          std::uint64_t highest);
[[nodiscard]] std::size_t parse_choice(const std::string& text,
                                       const std::vector<std::string>& names);
/// Numbers parted by commas, as many as one of `counts`. `expected` describes them.
[[nodiscard]] std::vector<double> parse_numbers(const std::string& text,
                                                std::initializer_list<std::size_t> counts,
                                                const std::string& expected);
/// "WxH", each from `lowest` to `highest`.
[[nodiscard]] std::pair<std::uint64_t, std::uint64_t> parse_size(const std::string& text,
                                                                 std::uint64_t lowest,
                                                                 std::uint64_t highest);

template <class Integer>
[[nodiscard]] Option integer_option(std::string names, Integer& target, std::uint64_t lowest,
                                    std::uint64_t highest, std::string help) {
  return {std::move(names), "N", std::move(help), Option::Role::value,
          [=, &target](const std::string& text) {
            target = static_cast<Integer>(parse_integer(text, lowest, highest));
          }};
}

/// One of a pair such as --x and --no-x, which sets `target` to `value`.
[[nodiscard]] Option switch_option(std::string names, std::optional<bool>& target, bool value,
                                   std::string help);

template <class Value>
[[nodiscard]] Option choice_option(std::string names, Value& target,
                                   const std::vector<std::pair<std::string, Value>>& choices,
                                   std::string help) {
  std::vector<std::string> spellings;
  std::string value_name;
  for (const auto& choice : choices) {
    value_name += (spellings.empty() ? "" : "|") + choice.first;
    spellings.push_back(choice.first);
  }
  return {std::move(names), value_name, std::move(help), Option::Role::value,
          [=, &target](const std::string& text) {
            target = choices[parse_choice(text, spellings)].second;
          }};
}

}  // namespace tessarun::master

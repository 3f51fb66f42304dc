#include "master/cli/option.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "common/text/word_lines.hpp"

namespace tessarun::master {
namespace {

constexpr double largest_number = 1e15;

const std::vector<std::string> well_known_extensions{
    ".cells", ".csv",  ".dae", ".exr",  ".fbx",  ".stl", ".usd", ".usdz", ".gif",
    ".glb",   ".gltf", ".gz",  ".html", ".jpeg", ".jpg", ".lif", ".life", ".mc",
    ".mp4",   ".obj",  ".pdf", ".ply",  ".png",  ".rle", ".svg", ".xlsx", ".zip"};

Option file_option(std::string names, std::filesystem::path& target, std::string help,
                   Option::Role role) {
  return {std::move(names), role == Option::Role::folder ? "DIR" : "FILE", std::move(help), role,
          [&target](const std::string& text) {
            if (text.empty()) throw InputError("a file name");
            target = text;
          }};
}

}  // namespace

Options operator+(Options options, const Options& more) {
  for (const Option& option : more) {
    if (std::ranges::count(options, option.key(), &Option::key) == 0) options.push_back(option);
  }
  return options;
}

Option switch_option(std::string names, std::optional<bool>& target, bool value, std::string help) {
  return {std::move(names), "", std::move(help), Option::Role::flag,
          [&target, value](const std::string& text) {
            target = (parse_choice(text, {"true", "false"}) == 0) == value;
          }};
}

Option flag_option(std::string names, bool& target, std::string help) {
  return {std::move(names), "", std::move(help), Option::Role::flag,
          [&target](const std::string& text) {
            target = parse_choice(text, {"true", "false"}) == 0;
          }};
}

Option input_option(std::string names, std::filesystem::path& target, std::string help) {
  return file_option(std::move(names), target, std::move(help), Option::Role::input_file);
}

Option output_option(std::string names, std::filesystem::path& target, std::string help,
                     std::vector<std::string> extensions) {
  Option option = file_option(std::move(names), target, std::move(help), Option::Role::output_file);
  if (extensions.empty()) return option;
  option.set = [set = option.set, extensions = std::move(extensions)](const std::string& text) {
    const std::string extension = extension_of(text);
    if (std::ranges::count(well_known_extensions, extension) >
        std::ranges::count(extensions, extension)) {
      throw InputError(fmt::format("a name that ends in {}", fmt::join(extensions, " or ")));
    }
    set(text);
  };
  return option;
}

Option folder_option(std::string names, std::filesystem::path& target, std::string help) {
  return file_option(std::move(names), target, std::move(help), Option::Role::folder);
}

Option seconds_option(std::string names, std::optional<double>& target, std::string help) {
  return {std::move(names), "SECONDS", std::move(help), Option::Role::value,
          [&target](const std::string& text) {
            target = parse_duration(text);
            if (!target) throw InputError("seconds, such as 90 or 0.5, or a time such as 1:30:00");
          }};
}

Option amount_option(std::string names, double& target, double lowest, double highest,
                     std::string help) {
  return {std::move(names), "X", std::move(help), Option::Role::value,
          [=, &target](const std::string& text) {
            const std::optional<double> value = parse_number(text);
            if (!value || *value < lowest || *value > highest) {
              throw InputError(fmt::format("a number from {} to {}", lowest, highest));
            }
            target = *value;
          }};
}

Option files_option(std::vector<std::filesystem::path>& target,
                    const std::function<Option(std::filesystem::path&)>& make) {
  const auto latest = std::make_shared<std::filesystem::path>();
  Option option = make(*latest);
  option.set = [set = option.set, latest, &target](const std::string& text) {
    set(text);
    target.push_back(*latest);
  };
  option.repeats = true;
  return option;
}

Option required(Option option) {
  option.required = true;
  return option;
}

Option with_role(Option option, Option::Role role) {
  option.role = role;
  return option;
}

Option sealed(Option output, std::string_view magic) {
  output.magic = magic;
  return output;
}

Option tuning(Option option) {
  option.is_tuning = true;
  return option;
}

Option with_section(Option flag) {
  flag.has_section = true;
  return flag;
}

Option or_words(Option option, std::vector<std::string> words) {
  option.words = std::move(words);
  return option;
}

std::uint64_t parse_integer(const std::string& text, std::uint64_t lowest, std::uint64_t highest) {
  if (const auto value = integer_within(text, lowest, highest)) return *value;
  throw InputError(fmt::format("a whole number from {} to {}", lowest, highest));
}

std::size_t parse_choice(const std::string& text, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, lower_case(text), lower_case);
  if (found == names.end()) throw InputError(fmt::format("one of {}", fmt::join(names, ", ")));
  return found - names.begin();
}

std::vector<double> parse_numbers(const std::string& text,
                                  std::initializer_list<std::size_t> counts,
                                  const std::string& expected) {
  std::vector<double> numbers;
  for (const WordLine& line : split_into_word_lines(text, {})) {
    for (const std::string_view word : line.words) {
      const std::optional<double> number = parse_number(word);
      // 1,000,000 is not three numbers.
      if (integer_within(word, 0, 99) && word.size() == 3 && word.starts_with('0'))
        throw InputError(expected + ", with no thousands' separator");
      if (!number || std::abs(*number) > largest_number) throw InputError(expected);
      numbers.push_back(*number);
    }
  }
  if (std::ranges::count(counts, numbers.size()) == 0) throw InputError(expected);
  return numbers;
}

std::pair<std::uint64_t, std::uint64_t> parse_size(const std::string& text, std::uint64_t lowest,
                                                   std::uint64_t highest) {
  const auto cross = text.find_first_of("xX");
  const auto width = integer_within(text.substr(0, cross), lowest, highest);
  const auto height = integer_within(text.substr(cross + 1), lowest, highest);
  if (cross != std::string::npos && width && height) return {*width, *height};
  throw InputError(fmt::format("WxH, each from {} to {}", lowest, highest));
}

}  // namespace tessarun::master

#include "master/cli/misspellings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::master {
namespace {

/// The letters to insert, delete, change or swap with a neighbour (Damerau, 1964).
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::vector<std::size_t>> table(from.size() + 1,
                                              std::vector<std::size_t>(to.size() + 1));
  for (std::size_t row = 0; row <= from.size(); ++row) {
    for (std::size_t column = 0; column <= to.size(); ++column) {
      std::size_t& edits = table[row][column] = row + column;
      if (row == 0 || column == 0) continue;
      edits = std::min({table[row - 1][column] + 1, table[row][column - 1] + 1,
                        table[row - 1][column - 1] + (from[row - 1] == to[column - 1] ? 0 : 1)});
      if (row > 1 && column > 1 && from[row - 1] == to[column - 2] &&
          from[row - 2] == to[column - 1])
        edits = std::min(edits, table[row - 2][column - 2] + 1);
    }
  }
  return table.back().back();
}

/// Those of `names` that are nearest to `word`, if any is near enough to have been meant.
std::vector<std::string> nearest_to(const std::string& word,
                                    const std::vector<std::string>& names) {
  constexpr std::size_t longest = 64;
  std::size_t least = std::max<std::size_t>(1, std::min<std::size_t>(word.size() / 3, 3));
  std::vector<std::string> nearest;
  for (const std::string& name : names) {
    const std::size_t edits = edit_distance(lower_case(word.substr(0, longest)), name);
    if (edits < least) nearest.clear();
    least = std::min(least, edits);
    if (edits == least && std::ranges::count(nearest, name) == 0) nearest.push_back(name);
  }
  return nearest;
}

}  // namespace

void refuse_command(const std::string& workload, const std::vector<std::string>& stray_words,
                    const std::vector<Command>& commands) {
  std::vector<std::string> choices;
  std::vector<std::string> meant;
  for (const Command& command : commands) {
    const std::string first = command.name.substr(0, command.name.find(' '));
    const std::string second = command.name.substr(first.size() + 1);
    if (first == workload) choices.push_back(second);
    if (workload.empty() && std::ranges::count(choices, first) == 0) choices.push_back(first);
    if (!stray_words.empty() && stray_words.front() == second) meant.push_back(command.name);
  }
  const std::string prefix = workload.empty() ? "" : workload + " ";
  const std::string list =
      fmt::format("{} {}", workload.empty() ? "a command starts with" : prefix + "has",
                  fmt::join(choices, ", "));
  if (stray_words.empty())
    throw InputError(
        fmt::format("a command is needed; {}; tessarun {}--help says more", list, prefix));
  if (meant.empty()) {
    for (const std::string& word : nearest_to(stray_words.front(), choices))
      meant.push_back(prefix + word);
  }
  throw InputError(fmt::format(
      "{} is no command; {}", quoted_word(stray_words.front()),
      meant.empty() ? list : fmt::format("did you mean `{}`?", fmt::join(meant, "` or `"))));
}

void refuse_word(const std::string& word, const Command& command, const Options& common) {
  std::vector<std::string> flags;
  for (const Option& option : command.options + common) {
    if (option.names.starts_with('-')) flags.push_back("--" + option.key());
  }
  const std::vector<std::string> meant = nearest_to(word.substr(0, word.find('=')), flags);
  throw InputError(fmt::format(
      "{} is no option or argument of this command; {}tessarun {} --help lists the options",
      quoted_word(word),
      meant.empty() ? "" : fmt::format("did you mean {}? ", fmt::join(meant, " or ")),
      command.name));
}

}  // namespace tessarun::master

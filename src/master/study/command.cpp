#include "master/study/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <fstream>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/cli/command_line.hpp"

namespace tessarun::master::study {
namespace {

std::optional<int> count_of(std::string_view word, const Layout& layout) {
  if (word == "cores") return layout.cores();
  if (word == "ranks") return layout.ranks;
  if (word == "threads") return layout.threads;
  if (word == "nodes") return std::max(layout.nodes(), 1);
  return std::nullopt;
}

/// Of "BASE*COUNT" or "BASE*COUNT^POWER". It is rounded if the base is written as a whole number.
std::optional<std::string> size_by_rule(const std::string& rule, const Layout& layout) {
  Words parts;
  boost::split(parts, boost::erase_all_copy(rule, " "),
               [](char letter) { return letter == '*' || letter == '^'; });
  if (parts.size() < 2 || parts.size() > 3 || rule.find('*') > rule.find('^')) return std::nullopt;
  const auto base = parse_amount(parts[0]);
  const auto count = count_of(parts[1], layout);
  const auto power = parse_number(parts.size() == 3 ? parts[2] : "1");
  if (!base || !count || !power) return std::nullopt;
  const double size = *base * std::pow(*count, *power);
  const bool is_fraction = *base != std::floor(*base) || parts[0].ends_with(".0") || size < 1;
  return is_fraction ? fmt::format("{:.6g}", size) : fmt::format("{:.0f}", size);
}

/// Replaces each {text} for which `meaning` has one. What it puts in is not searched again.
template <class Meaning>
std::string replaced(std::string word, Meaning meaning) {
  for (auto open = word.find('{'); open != std::string::npos; open = word.find('{', open)) {
    const std::size_t close = word.find('}', open);
    const std::optional<std::string> text = close == std::string::npos
                                                ? std::nullopt
                                                : meaning(word.substr(open + 1, close - open - 1));
    if (text) word.replace(open, close + 1 - open, *text);
    open += text ? text->size() : 1;
  }
  return word;
}

void require_files(const Options& options, const Settings& settings) {
  for (const Option& option : options) {
    if (!settings.contains(option.key())) continue;
    for (const std::string& text : settings.at(option.key()).texts) {
      if (option.role != Option::Role::input_file && option.role != Option::Role::value &&
          text == "-")
        throw InputError("a study needs standard output for the run record");
      if (option.role == Option::Role::input_file && std::ranges::count(option.words, text) == 0 &&
          !std::ifstream(text))
        throw_unreadable(text);
    }
  }
}

CheckedCommand checked(const Words& words, const std::vector<Workload>& workloads) {
  std::vector<std::unique_ptr<Driver>> drivers;
  std::vector<Command> commands;
  for (const Workload& workload : workloads) {
    if (workload.name.starts_with("study ")) continue;
    drivers.push_back(workload.make_driver());
    commands.push_back({workload.name, {}, {}, drivers.back()->declare()});
  }
  if (std::ranges::count(words, ":") > 0)
    throw InputError("launchers take a lone ':' for the start of another program");
  CommonOptions common;
  const auto parsed = parse_command_line(words, commands, common.declare());
  const auto* choice = std::get_if<Choice>(&parsed);
  if (choice == nullptr) throw InputError("it would only print text");
  const Options options = commands[choice->command].options + common.declare();
  const Settings settings = apply_settings(options, choice->settings);
  require_files(options, settings);
  check_outputs(named_files(options, settings));
  if (!common.output_folder.empty())
    throw InputError("a study gives each run a folder of its own; leave out --output-dir");
  if (!common.checkpoint.empty())
    throw InputError("with --checkpoint, one run would resume from another; leave it out");
  if (!common.trace.empty()) throw InputError("a study keeps traces of its own; leave out --trace");

  CheckedCommand result{common.threads, drivers[choice->command]->repeats_its_result()};
  result.problem = fmt::format("{} {} {}", commands[choice->command].name, common.seed,
                               common.isa ? name_of(*common.isa) : "auto");
  for (const Option& option : commands[choice->command].options) {
    if (option.is_tuning) result.tuning_flags.insert(option.key());
    if (!settings.contains(option.key())) continue;
    const std::string text = as_typed(settings.at(option.key()).texts);
    if (option.key() == "kernel") result.kernel = text;
    if (!option.is_tuning && option.role != Option::Role::output_file &&
        option.role != Option::Role::folder)
      result.problem += fmt::format(" {}={}", option.key(), text);
  }
  return result;
}

}  // namespace

bool is_layout_word(std::string_view word) { return count_of(word, {}).has_value(); }

bool has_placeholder(const Words& command, const std::string& name) {
  return std::ranges::any_of(
      command, [&](const std::string& word) { return boost::contains(word, "{" + name + "}"); });
}

Words fill(Words command, const Layout& layout, const Values& values) {
  Values flags = values;
  std::erase_if(flags, [&](const auto& value) { return has_placeholder(command, value.first); });
  for (std::string& word : command) {
    word = replaced(std::move(word), [&](const std::string& name) {
      const auto value = std::ranges::find(values, name, &Values::value_type::first);
      return value != values.end() ? std::optional(value->second) : std::nullopt;
    });
  }
  std::ranges::sort(flags);
  for (const auto& [flag, value] : flags) command = with_flag(std::move(command), flag, value);
  for (std::string& word : command)
    word = replaced(std::move(word),
                    [&](const std::string& rule) { return size_by_rule(rule, layout); });
  return command;
}

Words with_flag(Words command, const std::string& flag, const std::string& value) {
  command.insert(std::ranges::find(command, "--"), fmt::format("--{}={}", flag, value));
  return command;
}

CheckedCommand CommandChecker::check(const Words& command) const {
  try {
    return checked(command, workloads_);
  } catch (const InputError& error) {
    throw InputError(fmt::format("the study cannot run `{}`: {}", as_typed(command), error.what()));
  }
}

}  // namespace tessarun::master::study

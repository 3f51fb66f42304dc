#include "master/cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/app/version.hpp"
#include "master/cli/misspellings.hpp"

namespace tessarun::master {
namespace {

/// CLI11 only collects the text, so that the command line and config files share all the checks.
void declare(CLI::App& app, const Options& options, const std::string& group, Settings& settings) {
  for (const Option& option : options) {
    const auto collect = [&settings, key = option.key(),
                          repeats = option.repeats](const CLI::results_t& words) {
      settings[key] = {repeats ? words : CLI::results_t{words.back()}, repeats};
      return true;
    };
    CLI::Option* const declared =
        app.add_option(option.names, collect, option.help + (option.required ? " (required)" : ""));
    declared->type_name(option.value_name)->group(group);
    if (option.names.starts_with('-')) {
      declared->take_all();
    } else if (option.repeats) {
      declared->expected(1, -1)->take_all()->allow_extra_args();
    }
    if (option.role == Option::Role::flag) declared->expected(0);
  }
}

void declare_version(CLI::App& app) {
  app.set_version_flag("--version", fmt::format("tessarun {} ({})\n", version(), commit()),
                       "Print the version and exit");
}

std::string first_example(const Command& command) {
  return command.examples.substr(0, command.examples.find('\n'));
}

std::string overview(const std::vector<Command>& commands) {
  std::string examples = "Examples:";
  for (const Command& command : commands) {
    examples += "\n" + first_example(command);
  }
  return examples + fmt::format(
                        "\n  tessarun {} --help\n\nEvery command runs the same way alone, under "
                        "mpirun -n N and under srun --mpi=pmix.\nExit codes: 0 complete, 2 bad "
                        "input, 75 stopped early, 1 anything else.",
                        commands.front().name);
}

}  // namespace

bool only_asks_for_text(const std::vector<std::string>& arguments) {
  return std::any_of(arguments.begin(), std::ranges::find(arguments, "--"), [](const auto& word) {
    return word == "-h" || word == "--help" || word == "--version";
  });
}

std::variant<Choice, std::string> parse_command_line(std::vector<std::string> arguments,
                                                     const std::vector<Command>& commands,
                                                     const Options& common) {
  CLI::App app("Runs heavy jobs over MPI, with the same answer on any number of ranks.",
               "tessarun");
  app.footer(overview(commands))->require_subcommand(0, 1);
  declare_version(app);
  Choice choice;
  declare(app, common, "", choice.settings);  // Accepted before the command too, but not listed.

  std::map<std::string, CLI::App*> workloads;
  std::vector<CLI::App*> parsers;
  for (const Command& command : commands) {
    const auto space = command.name.find(' ');
    CLI::App*& workload = workloads[command.name.substr(0, space)];
    if (workload == nullptr) {
      workload = app.add_subcommand(command.name.substr(0, space))->footer("Examples:");
      declare_version(*workload->require_subcommand(0, 1));
    }
    const std::string& verbs = workload->get_description();
    workload->description(verbs + (verbs.empty() ? "" : ", ") + command.name.substr(space + 1));
    workload->footer(workload->get_footer() + "\n" + first_example(command));
    CLI::App& parser = *workload->add_subcommand(command.name.substr(space + 1), command.summary);
    parser.footer("Examples:\n" + command.examples);
    declare_version(parser);
    declare(parser, command.options, "Options", choice.settings);
    const Options all = command.options + common;
    declare(parser, {all.begin() + std::ssize(command.options), all.end()}, "Common options",
            choice.settings);
    if (!command.can_resume) {
      for (const char* name : {"--checkpoint", "--checkpoint-every"})
        parser.get_option(name)->group("");
    }
    parsers.push_back(&parser);
  }

  const auto chosen = [&] { return std::ranges::find_if(parsers, &CLI::App::parsed); };
  const auto first_word = [&] {
    return app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name();
  };
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    app.parse(arguments);
  } catch (const CLI::CallForVersion& request) {
    return request.what();
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> stray = app.remaining(true);
    if (chosen() == parsers.end()) refuse_command(first_word(), stray, commands);
    const Command& command = commands[chosen() - parsers.begin()];
    if (!stray.empty()) refuse_word(stray.front(), command, common);
    throw InputError(
        fmt::format("{}; tessarun {} --help lists the options", error.what(), command.name));
  }
  if (chosen() == parsers.end()) refuse_command(first_word(), {}, commands);
  choice.command = chosen() - parsers.begin();
  return choice;
}

}  // namespace tessarun::master

#include "master/resume/farm_driver.hpp"

#include <fmt/ranges.h>

namespace tessarun::master {

Identity identity_from_options(const Job& job) {
  Identity identity;
  identity.add("the command", job.command.name).add("--seed", job.options.seed);
  for (const Option& option : job.command.options) {
    if (option.is_tuning || !job.settings.contains(option.key())) continue;
    const std::vector<NamedFile> files = named_files({option}, job.settings);
    if (files.empty())
      identity.add(option.long_name(),
                   fmt::to_string(fmt::join(job.settings.at(option.key()).texts, ", ")));
    for (int number = 1; const NamedFile& file : files) {
      if (file.role == Option::Role::input_file)
        identity.add_file(fmt::format("file {} of {}", number++, file.option), file.path);
    }
  }
  for (const NamedFile& file : job.outputs.files()) {
    if (file.option.empty()) identity.add_file(file.path.string(), file.path);
  }
  return identity;
}

}  // namespace tessarun::master

#include "master/released/rules.hpp"

#include <algorithm>

namespace tessarun::master::released {

scene::Rules rules_of(const Job& job, const SealedFormat& format) {
  std::error_code ignored;
  if (!is_regular_file(job.options.checkpoint, ignored)) return scene::Rules::current;
  const std::optional<NamedFields> fields = read_sealed(job.options.checkpoint, format).fields;
  const NamedFields::value_type first{rules_field, name_of(scene::Rules::first)};
  return !fields || std::ranges::count(*fields, first) > 0 ? scene::Rules::first
                                                           : scene::Rules::current;
}

void warn_of(scene::Rules rules, Log& log) {
  if (rules == scene::Rules::current) return;
  log.warn(
      "an older version began this job, so it ends with that version's reading of textures, "
      "glass and the backs of faces; a run without this checkpoint is more accurate");
}

}  // namespace tessarun::master::released

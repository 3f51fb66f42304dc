#pragma once

#include "common/scene/rules.hpp"
#include "common/store/sealed_file.hpp"
#include "master/app/driver.hpp"

namespace tessarun::master::released {

/// The field of an Identity that keeps a job under the rules with which it began.
inline constexpr const char* rules_field = "the scene's rules";

[[nodiscard]] inline const char* name_of(scene::Rules rules) {
  return rules == scene::Rules::first ? "first" : "current";
}

/// Those of the job's checkpoint, if it has one yet. Throws InputError if that is damaged.
[[nodiscard]] scene::Rules rules_of(const Job& job, const SealedFormat& format);

/// Says so if the rules are not the current ones.
void warn_of(scene::Rules rules, Log& log);

}  // namespace tessarun::master::released

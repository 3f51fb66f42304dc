#pragma once

#include "master/app/driver.hpp"
#include "master/study/folder.hpp"

namespace tessarun::master::study {

/// Writes results.csv and report.html from what the folder holds. Runs that failed or disagree
/// become failures of the outcome.
[[nodiscard]] Outcome report_on(const Study& study, const Folder& folder);

}  // namespace tessarun::master::study

#pragma once

#include "master/study/analysis.hpp"

namespace tessarun::master::study {

/// Takes the timelines from the traces in the studies' folders. Throws std::system_error.
void write_page(const std::filesystem::path& path, const std::string& title,
                const std::vector<Findings>& report);

}  // namespace tessarun::master::study

#pragma once

#include "master/study/analysis.hpp"
#include "master/study/folder.hpp"

namespace tessarun::master::study {

/// Takes the timelines from the traces in `folder`. Throws std::system_error.
void write_page(const std::filesystem::path& path, const Study& study, const std::vector<Row>& rows,
                const Folder& folder);

}  // namespace tessarun::master::study

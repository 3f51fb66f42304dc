#pragma once

// A study's figures as rows of cells, for the terminal, results.csv and the page.

#include <variant>

#include "common/text/json.hpp"
#include "master/study/analysis.hpp"

namespace tessarun::master::study {

using Cell = std::variant<std::monostate, bool, int, double, std::string>;
using Cells = std::vector<std::pair<std::string, Cell>>;

/// The same columns for each row of a study.
[[nodiscard]] Cells cells_of(const Findings& findings, const Row& row);

[[nodiscard]] Json::Members json_of(const Cells& cells);
[[nodiscard]] std::string csv_of(const std::vector<Findings>& report);
[[nodiscard]] Words terminal_table(const std::vector<Findings>& report);

/// All that qualifies a row's figures: "simulated, 1 failed".
[[nodiscard]] std::string remarks_on(const Study& study, const Row& row);

}  // namespace tessarun::master::study

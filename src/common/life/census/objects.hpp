#pragma once

#include <string>

#include "common/life/census/shape.hpp"

namespace tessarun::life::census {

/// The apgcodes of the smallest parts that would each run alone just as they do together.
[[nodiscard]] std::vector<std::string> objects_in(const Cycle& cycle, const RulePair& rules,
                                                  const std::vector<Orientation>& symmetries);

}  // namespace tessarun::life::census

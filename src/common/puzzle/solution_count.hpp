#pragma once

#include <cstdint>
#include <string>

#include "common/puzzle/plan.hpp"

namespace tessarun::puzzle {

/// The solutions that `pictures` stand for, in decimal digits, exact at any length.
[[nodiscard]] std::string solution_count(const Plan& plan, std::uint64_t pictures);

}  // namespace tessarun::puzzle

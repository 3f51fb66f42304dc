// What a soup's population tells.
#pragma once

#include <cstdint>
#include <vector>

namespace tessarun::life::census {

/// By generation, from 0.
using History = std::vector<std::uint32_t>;

/// The first generation from which it repeats with that period, as far as it goes.
[[nodiscard]] std::size_t first_repeating(const History& history, std::size_t period);

/// The shortest that it has kept for the last three times, and for a while. 0 if there is none.
[[nodiscard]] std::size_t recent_period(const History& history);

/// The shortest in which it has grown by the same amount, all through its second half. 0 likewise.
[[nodiscard]] std::size_t growth_period(const History& history);

}  // namespace tessarun::life::census

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tessarun {

/// The instruction sets that kernels are compiled for, from the least to the most capable.
enum class Isa : std::uint8_t { portable, avx2, avx512 };

[[nodiscard]] std::string_view name_of(Isa isa);

/// What this CPU runs, in the order of the enumeration. Never empty.
[[nodiscard]] std::vector<Isa> supported_isas();

}  // namespace tessarun

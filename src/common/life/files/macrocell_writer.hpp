#pragma once

#include "common/io/files.hpp"
#include "common/life/macrocell.hpp"
#include "common/life/rule.hpp"

namespace tessarun::life {

/// Its squares must all be 8 cells a side. Throws WriteError.
void write_macrocell(OutputFile& file, const Macrocell& tree, const Rule& rule, const Grid& grid,
                     std::uint64_t generation, bool is_b0_literal);

}  // namespace tessarun::life

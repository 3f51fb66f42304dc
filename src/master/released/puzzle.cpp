#include <fmt/core.h>

#include "common/puzzle/cut.hpp"
#include "common/puzzle/layouts.hpp"
#include "master/released/inputs.hpp"

namespace tessarun::master::released {

Bytes solve_inputs(const puzzle::Puzzle& puzzle, const puzzle::Hints& hints, puzzle::Method method,
                   std::uint64_t solutions_to_keep, const std::optional<puzzle::Part>& part,
                   bool wants_any) {
  Bytes bytes = stored_bytes(puzzle, method, solutions_to_keep);
  if (!hints.empty()) bytes += stored_bytes(hints);
  if (part) bytes += fmt::format("part {}/{}", part->number, part->count);
  return wants_any ? bytes + "any" : bytes;
}

Bytes search_inputs(const puzzle::Puzzle& puzzle, const puzzle::Hints& hints) {
  return stored_bytes(puzzle) + stored_bytes(hints);
}

}  // namespace tessarun::master::released

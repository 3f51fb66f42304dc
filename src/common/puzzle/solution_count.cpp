#include "common/puzzle/solution_count.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include "common/puzzle/inventory.hpp"

namespace tessarun::puzzle {

// NOLINTBEGIN(clang-analyzer-security.ArrayBound): it loses the size of a cpp_int's limbs.
std::string solution_count(const Plan& plan, std::uint64_t pictures) {
  const Inventory inventory(plan);
  boost::multiprecision::cpp_int count = pictures;
  for (const int factor : inventory.symmetry_factors()) count *= factor;
  for (const Kind& kind : inventory.kinds()) {
    for (std::size_t copies = 2; copies <= kind.pieces.size(); ++copies) count *= copies;
  }
  return count.str();
}
// NOLINTEND(clang-analyzer-security.ArrayBound)

}  // namespace tessarun::puzzle

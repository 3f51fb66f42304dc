#include "common/life/files/macrocell_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/life/files/pattern_file.hpp"
#include "common/life/notation.hpp"

namespace tessarun::life {

void write_macrocell(OutputFile& file, const Macrocell& tree, const Rule& rule, const Grid& grid,
                     std::uint64_t generation, bool is_b0_literal) {
  std::string text = fmt::format("[M2] (tessarun)\n#R {}{}\n#G {}\n", rule_text(rule),
                                 grid_suffix(grid), generation);
  text += comments_beyond_golly(grid, is_b0_literal);
  for (const Macrocell::Node& node : tree.nodes) {
    if (node.level > Macrocell::square_level) {
      fmt::format_to(std::back_inserter(text), "{} {}", node.level, fmt::join(node.parts, " "));
    } else {
      for (std::uint64_t rows = node.cells(); rows != 0; rows >>= 8) {
        for (std::uint64_t cells = rows & 0xff; cells != 0; cells >>= 1) text += ".*"[cells & 1];
        text += '$';
      }
    }
    text += '\n';
    if (text.size() < batch_bytes) continue;
    file.write(text);
    text.clear();
  }
  file.write(text);
}

}  // namespace tessarun::life

#include "common/life/macrocell.hpp"

#include <bit>

namespace tessarun::life {
namespace {

Coord half_side(const Macrocell::Node& node) { return (Coord{1} << node.level) / 2; }

void expand(const Macrocell& tree, std::size_t number, Coord x, Coord y, const RunSink& sink) {
  if (number == 0) return;
  const Macrocell::Node& node = tree.nodes[number - 1];
  if (node.level > Macrocell::square_level) {
    for (int child = 0; child < 4; ++child)
      expand(tree, node.parts[child], x + child % 2 * half_side(node),
             y + child / 2 * half_side(node), sink);
    return;
  }
  for (int row = 0; row < 8; ++row) {
    const auto cells = static_cast<std::uint8_t>(node.cells() >> 8 * row);
    RowPiece{x, y + row, {&cells, 1}}.for_each_run([&](Range run) { sink(run, y + row); });
  }
}

Box live_in_square(std::uint64_t cells) {
  std::uint64_t columns = cells | cells >> 32;
  columns |= columns >> 16;
  columns = (columns | columns >> 8) & 0xff;
  return {{std::countr_zero(columns), 64 - std::countl_zero(columns)},
          {std::countr_zero(cells) / 8, 8 - std::countl_zero(cells) / 8}};
}

}  // namespace

bool Macrocell::is_sound() const {
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const auto& [level, parts] = nodes[index];
    const auto is_child = [&, level = level](std::uint32_t part) {
      return part == 0 || (part <= index && nodes[part - 1].level + 1 == level);
    };
    if (level > highest_level || (level > square_level && !std::ranges::all_of(parts, is_child)))
      return false;
  }
  return true;
}

Macrocell::Measures Macrocell::measure() const {
  if (nodes.empty()) return {};
  std::vector<Measures> all(1);
  all.reserve(nodes.size() + 1);
  for (const Node& node : nodes) {
    Measures own;
    if (node.level <= square_level)
      own = {live_in_square(node.cells()), static_cast<double>(std::popcount(node.cells()))};
    for (int child = 0; node.level > square_level && child < 4; ++child) {
      const Measures& part = all[node.parts[child]];
      own.live.include(part.live.shifted(child % 2 * half_side(node), child / 2 * half_side(node)));
      own.population += part.population;
      own.patches += part.patches;
    }
    if (node.level <= 5) own.patches = std::min(own.population, 1.0);
    all.push_back(own);
  }
  const Coord half = half_side(nodes.back());
  if (all.back().live.empty()) return {};
  return {all.back().live.shifted(-half, 1 - half), all.back().population, all.back().patches};
}

void Macrocell::for_each_run(const RunSink& sink) const {
  if (nodes.empty()) return;
  expand(*this, nodes.size(), -half_side(nodes.back()), 1 - half_side(nodes.back()), sink);
}

}  // namespace tessarun::life

// Golly's macrocell format lists a quadtree's nodes, children first, with the root last.

#include <fmt/core.h>

#include <array>

#include "common/life/files/readers.hpp"
#include "common/life/pieces.hpp"

namespace tessarun::life {
namespace {

constexpr int leaf_level = 3;
constexpr int highest_level = 60;

/// A square of 2^level cells a side.
struct Node {
  int level = 0;
  std::array<Coord, 4> children{};     ///< NW, NE, SW, SE; 0 is empty.
  std::array<std::uint8_t, 8> rows{};  ///< Of a leaf.
  Box live;                            ///< From its top left corner.

  [[nodiscard]] Coord child_x(int child) const { return Coord{child % 2} << (level - 1); }
  [[nodiscard]] Coord child_y(int child) const { return Coord{child / 2} << (level - 1); }
};

Node parse_leaf(const Reading& reading, std::string_view line) {
  Node leaf;
  leaf.level = leaf_level;
  Coord x = 0;
  Coord y = 0;
  for (const char cell : line) {
    if (cell == '$') {
      x = 0;
      ++y;
      continue;
    }
    if ((cell != '.' && cell != '*') || std::max(x, y) >= 8) {
      reading.refuse_character(cell,
                               "a leaf has up to 8 rows of up to 8 cells, . or *, ended by $");
    }
    if (cell == '*') {
      leaf.rows[y] |= static_cast<std::uint8_t>(1U << x);
      leaf.live.include({{x, x + 1}, {y, y + 1}});
    }
    ++x;
  }
  return leaf;
}

Node parse_branch(const Reading& reading, std::string_view line, const std::vector<Node>& nodes) {
  const std::vector<Coord> numbers = reading.numbers(line, 5, "a level and four node numbers");
  if (numbers[0] <= leaf_level || numbers[0] > highest_level) {
    reading.text.refuse(
        fmt::format("level {} is outside 4 to {}; patterns with more than two states "
                    "are not supported (the file's rule is '{}')",
                    numbers[0], highest_level, reading.pattern.rule));
  }
  Node node;
  node.level = static_cast<int>(numbers[0]);
  for (int child = 0; child < 4; ++child) {
    const Coord index = node.children[child] = numbers[child + 1];
    if (index == 0) continue;
    if (index < 0 || index >= std::ssize(nodes) || nodes[index].level != node.level - 1) {
      reading.text.refuse(
          fmt::format("{} is not an earlier node of level {}", index, node.level - 1));
    }
    node.live.include(nodes[index].live.shifted(node.child_x(child), node.child_y(child)));
  }
  return node;
}

void expand(const std::vector<Node>& nodes, const Node& node, Coord x, Coord y,
            const RunSink& sink) {
  if (node.live.empty()) return;
  if (node.level > leaf_level) {
    for (int child = 0; child < 4; ++child) {
      expand(nodes, nodes[node.children[child]], x + node.child_x(child), y + node.child_y(child),
             sink);
    }
    return;
  }
  for (int row = 0; row < 8; ++row) {
    RowPiece{x, y + row, {&node.rows[row], 1}}.for_each_run([&](Range run) { sink(run, y + row); });
  }
}

}  // namespace

void read_macrocell(Reading& reading) {
  reading.text.take_line();
  std::vector<Node> nodes(1);
  while (!reading.text.at_end()) {
    const std::string line = reading.text.take_line();
    if (line.starts_with('#')) {
      reading.note_comment(line);
    } else if (line.find_first_of(".*$") == 0) {
      nodes.push_back(parse_leaf(reading, line));
    } else if (!line.empty()) {
      nodes.push_back(parse_branch(reading, line, nodes));
    }
  }
  const Node& root = nodes.back();
  // The root's south-east child starts at (0, 1).
  const Coord half = (Coord{1} << root.level) / 2;
  reading.pattern.origin = {-half, 1 - half};
  reading.pattern.live = root.live;
  if (reading.sink) expand(nodes, root, 0, 0, reading.sink);
}

}  // namespace tessarun::life

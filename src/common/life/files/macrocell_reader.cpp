#include <fmt/core.h>

#include "common/life/files/readers.hpp"

namespace tessarun::life {
namespace {

using Node = Macrocell::Node;

class MacrocellReader {
 public:
  explicit MacrocellReader(Reading& reading) : reading_(reading) {}

  void take_square(std::string_view line) {
    std::uint64_t cells = 0;
    int x = 0;
    int y = 0;
    for (const char cell : line) {
      if (cell == '$') {
        x = 0;
        ++y;
        continue;
      }
      if ((cell != '.' && cell != '*') || std::max(x, y) >= 8)
        reading_.refuse_character(cell,
                                  "a leaf has up to 8 rows of up to 8 cells, . or *, ended by $");
      cells |= std::uint64_t{cell == '*' ? 1U : 0U} << (8 * y + x++);
    }
    keep(Node::square(Macrocell::square_level, cells), cells == 0);
  }

  /// Files of many states have such lines down to level 1, whose children are states.
  void take_branch(std::string_view line) {
    const std::vector<Coord> numbers = reading_.numbers(line, 5, "a level and four node numbers");
    if (numbers[0] < 1 || numbers[0] > Macrocell::highest_level)
      reading_.text.refuse(
          fmt::format("level {} is outside 1 to {}", numbers[0], Macrocell::highest_level));
    Node node{static_cast<std::uint32_t>(numbers[0])};
    std::uint64_t cells = 0;
    for (int child = 0; child < 4; ++child) {
      if (node.level > 1) node.parts[child] = child_of(node, numbers[child + 1]);
      if (node.level > Macrocell::square_level) continue;
      const std::uint64_t part = node.level == 1 ? (reading_.is_alive(numbers[child + 1]) ? 1 : 0)
                                                 : cells_of(node.parts[child]);
      cells |= part << ((child % 2 + child / 2 * 8) << (node.level - 1));
    }
    if (node.level <= Macrocell::square_level) node = Node::square(node.level, cells);
    keep(node, node.parts == Node{}.parts);
  }

  [[nodiscard]] Macrocell finish() && { return std::move(tree_); }

 private:
  void keep(const Node& node, bool is_empty) {
    tree_.nodes.push_back(node);
    is_empty_.push_back(is_empty);
  }

  [[nodiscard]] std::uint64_t cells_of(std::uint32_t number) const {
    return number == 0 ? 0 : tree_.nodes[number - 1].cells();
  }

  /// Empty ones all become 0, or a short file could describe endless space to walk through.
  [[nodiscard]] std::uint32_t child_of(const Node& parent, Coord number) const {
    if (number == 0) return 0;
    if (number < 0 || number > std::ssize(tree_.nodes) ||
        tree_.nodes[number - 1].level + 1 != parent.level)
      reading_.text.refuse(
          fmt::format("{} is not an earlier node of level {}", number, parent.level - 1));
    return is_empty_[number - 1] ? 0 : static_cast<std::uint32_t>(number);
  }

  Reading& reading_;
  Macrocell tree_;
  std::vector<bool> is_empty_;
};

}  // namespace

void read_macrocell(Reading& reading) {
  reading.text.take_line();
  MacrocellReader reader(reading);
  while (!reading.text.at_end()) {
    const std::string line = reading.text.take_line();
    if (line.starts_with('#')) {
      reading.note_comment(line);
    } else if (line.find_first_of(".*$") == 0) {
      reader.take_square(line);
    } else if (!line.empty()) {
      reader.take_branch(line);
    }
  }
  Pattern& pattern = reading.pattern;
  const Macrocell::Measures measures = pattern.tree.emplace(std::move(reader).finish()).measure();
  if (!Box{{0, 0}, {0, 0}}.grown(farthest_coord).contains(measures.live))
    reading.text.refuse("the pattern reaches further than 2^60 cells from (0, 0)");
  pattern.origin = {0, 0};
  pattern.live = measures.live;
  pattern.population = measures.population;
  pattern.patches = measures.patches;
}

}  // namespace tessarun::life

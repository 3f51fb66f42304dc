#include "common/puzzle/batch/catalogue.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "common/system/contract.hpp"

namespace tessarun::puzzle::batch {
namespace {

/// A kind's turns, as one list for each slot. No two in a list share both north and west.
std::vector<std::vector<Sides>> turns_by_slot(const Sides& piece, int distinct_turns) {
  std::vector<Sides> turns;
  turns.reserve(distinct_turns);
  for (int turn = 0; turn < distinct_turns; ++turn) turns.push_back(turned(piece, turn));
  if (rim_of(piece) != 0) return {turns};
  for (std::size_t first = 0; first < turns.size(); ++first) {
    for (std::size_t second = first + 1; second < turns.size(); ++second) {
      if (turns[first][north] != turns[second][north] ||
          turns[first][west] != turns[second][west]) {
        continue;
      }
      const Sides twin = turns[second];
      turns.erase(turns.begin() + static_cast<std::ptrdiff_t>(second));
      std::swap(turns.front(), turns[first]);
      return {turns, {twin}};
    }
  }
  return {turns};
}

}  // namespace

Catalogue::Catalogue(const Plan& plan, const Tree& tree) : size_(tree.size) {
  TESSARUN_EXPECTS(!tree.size.is_strip());
  number_colours(plan.puzzle);
  place_fields(tree);
  form_groups(plan, tree);
}

void Catalogue::number_colours(const Puzzle& puzzle) {
  for (const bool along_frame : {false, true}) {
    std::vector<Colour> seen;
    for (const Sides& sides : puzzle.pieces) {
      for (int side = 0; side < 4; ++side) {
        if (sides[side] == rim || is_frame_side(sides, side) != along_frame) continue;
        if (std::ranges::find(seen, sides[side]) != seen.end()) continue;
        colour_number_[along_frame ? 1 : 0][sides[side]] = static_cast<Colour>(seen.size());
        colour_bits_ = std::max(colour_bits_, static_cast<int>(std::bit_width(seen.size())));
        seen.push_back(sides[side]);
      }
    }
  }
}

void Catalogue::place_fields(const Tree& tree) {
  const int fields_per_word = word_bits / colour_bits_;
  std::vector<OpenLine> open;
  const auto is_line = [](bool is_row, int index) {
    return [=](const OpenLine& line) { return line.is_row == is_row && line.index == index; };
  };
  const auto field_of = [&](bool is_row, int index, int line_count) {
    const auto known = std::ranges::find_if(open, is_line(is_row, index));
    if (known != open.end()) return known->field;
    for (int number = 0;; ++number) {
      const Field field{number / fields_per_word, number % fields_per_word * colour_bits_};
      if (std::ranges::any_of(open, [&](const OpenLine& line) { return line.field == field; })) {
        continue;
      }
      open.push_back({.field = field,
                      .is_row = is_row,
                      .index = index,
                      .along_frame = index == 0 || index == line_count - 1});
      return field;
    }
  };

  const auto [width, height] = tree.size;
  for (const int cell : tree.order) {
    const int row = cell / width;
    const int column = cell % width;
    const Field above = field_of(false, column, width);
    const Field left = field_of(true, row, height);
    cells_.push_back({.move_group = 0,
                      .fit_group = 0,
                      .row = row,
                      .column = column,
                      .north = above,
                      .west = left});
    open_lines_.push_back(open);
    if (row == height - 1) std::erase_if(open, is_line(false, column));
    if (column == width - 1) std::erase_if(open, is_line(true, row));
  }
  int words = 0;
  for (std::size_t depth = cells_.size(); depth-- > 0;) {
    for (const OpenLine& line : open_lines_[depth]) words = std::max(words, line.field.word + 1);
    cells_[depth].frontier_words = words;
  }
}

template <class Admits>
Catalogue::Group Catalogue::group_of(RimPattern pattern, Admits admits) const {
  Group group{pattern == 0};
  for (int kind = 0; kind < std::ssize(turns_); ++kind) {
    for (std::size_t slot = 0; slot < turns_[kind].size(); ++slot) {
      for (int rank = 0; const Sides& sides : turns_[kind][slot]) {
        if (rim_of(sides) != pattern || !admits(kind, sides)) continue;
        const auto number = [&](Side side) -> Word {
          return colour_number_[is_frame_side(sides, side) ? 1 : 0][sides[side]];
        };
        group.turns.push_back(
            {.kind = kind,
             .is_twin = slot == 1,
             .rank = rank++,
             .key = number(north) << colour_bits_ | number(west),
             .ring = number(east) | number(south) << 8 | number(west) << 16 | number(north) << 24});
      }
    }
  }
  return group;
}

void Catalogue::form_groups(const Plan& plan, const Tree& tree) {
  const Inventory inventory(plan);
  for (const Kind& kind : inventory.kinds()) {
    const Sides& piece = plan.puzzle.pieces[kind.pieces.front()];
    turns_.push_back(turns_by_slot(piece, kind.distinct_turns));
    kinds_.push_back({.interior = rim_of(piece) == 0, .has_twin_slot = turns_.back().size() == 2});
  }

  const Constraints constraints(plan.puzzle.pieces, tree.size, plan.hints_in(tree));
  std::map<int, int> move_group_of_key;
  std::map<int, int> fit_group_of_key;
  for (int depth = 0; depth < tree.size.cells(); ++depth) {
    const int cell = tree.order[depth];
    const RimPattern pattern = tree.size.rim_at(cell);
    const auto join = [&](std::vector<Group>& groups, std::map<int, int>& group_of_key, int key,
                          auto admits) {
      const auto [entry, is_new] = group_of_key.emplace(key, static_cast<int>(groups.size()));
      if (is_new) groups.push_back(group_of(pattern, admits));
      groups[entry->second].last_depth = depth;
      return entry->second;
    };
    cells_[depth].move_group = join(move_groups_, move_group_of_key, static_cast<int>(pattern),
                                    [](int, const Sides&) { return true; });
    cells_[depth].fit_group = join(
        fit_groups_, fit_group_of_key, constraints.key_of(cell), [&](int kind, const Sides& sides) {
          return constraints.allow(cell, inventory.kinds()[kind].pieces.front(), sides);
        });
  }
}

std::array<Colour, 2UL * max_side> Catalogue::open_colours(const Position& position) const {
  std::array<Colour, 2UL * max_side> open{};
  const auto number = [this](Colour colour, int line, int lines) {
    return colour_number_[line == 0 || line == lines - 1 ? 1 : 0][colour];
  };
  for (int column = 0; column < size_.width; ++column)
    open[column] = number(position.column_south[column], column, size_.width);
  for (int row = 0; row < size_.height; ++row)
    open[max_side + row] = number(position.row_east[row], row, size_.height);
  return open;
}

void Catalogue::write_frontier(const Position& position, int depth, Word* frontier) const {
  for (const OpenLine& line : open_lines_[depth]) {
    const Colour colour = (line.is_row ? position.row_east : position.column_south)[line.index];
    frontier[line.field.word] |= Word{colour_number_[line.along_frame ? 1 : 0][colour]}
                                 << line.field.shift;
  }
}

}  // namespace tessarun::puzzle::batch

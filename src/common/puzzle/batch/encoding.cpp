#include "common/puzzle/batch/encoding.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace tessarun::puzzle::batch {
namespace {

constexpr int word_bits = 32;

int bits_for(std::size_t largest_value) { return static_cast<int>(std::bit_width(largest_value)); }

bool fits_within(Shape inner, Shape outer) {
  return inner.border <= outer.border && inner.interior <= outer.interior &&
         inner.frontier <= outer.frontier;
}

/// A spare word or two costs less than a shape known only at run time.
Shape padded(Shape needed) {
  for (const Shape shape : compiled_shapes) {
    if (fits_within(needed, shape)) return shape;
  }
  if (!fits_within(needed, largest_shape)) throw std::logic_error("a search state is too wide");
  return needed;
}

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

Encoding::Encoding(const Plan& plan, const Tree& tree) {
  number_colours(plan.puzzle);
  place_counters(plan.puzzle, Inventory(plan));
  place_fields(tree);
  shape_ = padded(shape_);
  for (const int cell : tree.order) {
    if (tables_[tree.size.rim_at(cell)].take.empty()) fill_table(tree.size.rim_at(cell));
  }
  find_fits(plan, tree);
}

void Encoding::number_colours(const Puzzle& puzzle) {
  for (const bool along_frame : {false, true}) {
    std::vector<Colour> seen;
    for (const Sides& sides : puzzle.pieces) {
      for (int side = 0; side < 4; ++side) {
        if (sides[side] == rim || is_frame_side(sides, side) != along_frame) continue;
        if (std::ranges::find(seen, sides[side]) != seen.end()) continue;
        colour_number_[along_frame ? 1 : 0][sides[side]] = static_cast<Colour>(seen.size());
        colour_bits_ = std::max(colour_bits_, bits_for(seen.size()));
        seen.push_back(sides[side]);
      }
    }
  }
}

void Encoding::place_counters(const Puzzle& puzzle, const Inventory& inventory) {
  std::vector<int> border_bits_used{0};
  std::vector<int> interior_bits_used{0};
  for (int index = 0; index < std::ssize(inventory.kinds()); ++index) {
    const Kind& kind = inventory.kinds()[index];
    const Sides& piece = puzzle.pieces[kind.pieces.front()];
    const bool interior = rim_of(piece) == 0;
    const auto slots = turns_by_slot(piece, kind.distinct_turns);
    const int width = bits_for(kind.pieces.size() - 1) + 1;
    const int bits = width * static_cast<int>(slots.size());

    std::vector<int>& bits_used = interior ? interior_bits_used : border_bits_used;
    auto room = std::ranges::find_if(bits_used, [&](int used) { return used + bits <= word_bits; });
    if (room == bits_used.end()) room = bits_used.insert(room, 0);
    const Word take = (slots.size() == 1 ? 1U : 1U | 1U << width) << *room;
    for (const std::vector<Sides>& turns : slots) {
      const auto word = static_cast<int>(room - bits_used.begin());
      counters_.push_back({index, interior, word, *room, *room + width - 1, take, turns});
      *room += width;
    }
  }
  shape_.border = static_cast<int>(border_bits_used.size());
  shape_.interior = static_cast<int>(interior_bits_used.size());
}

void Encoding::place_fields(const Tree& tree) {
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
      open.push_back({field, is_row, index, index == 0 || index == line_count - 1});
      shape_.frontier = std::max(shape_.frontier, field.word + 1);
      return field;
    }
  };

  const auto [width, height] = tree.size;
  for (const int cell : tree.order) {
    const int row = cell / width;
    const int column = cell % width;
    const RimPattern pattern = tree.size.rim_at(cell);
    const Field above = field_of(false, column, width);
    const Field left = field_of(true, row, height);
    cells_.push_back({&tables_[pattern], nullptr, pattern == 0, above, left});
    open_lines_.push_back(open);
    if (row == height - 1) std::erase_if(open, is_line(false, column));
    if (column == width - 1) std::erase_if(open, is_line(true, row));
  }
}

void Encoding::fill_table(RimPattern pattern) {
  CellTable& table = tables_[pattern];
  const std::size_t words = pattern == 0 ? shape_.interior : shape_.border;
  table.take.resize(words * word_bits);
  table.ring.resize(words * word_bits);
  table.change.resize(words * word_bits << (2 * colour_bits_));
  for (const Counter& counter : counters_) {
    const std::size_t slot = counter.word * word_bits + counter.slot_bit;
    for (const Sides& sides : counter.turns) {
      if (rim_of(sides) != pattern) continue;
      const auto number = [&](Side side) { return number_of(sides, side); };
      const Word key = number(north) << colour_bits_ | number(west);
      table.change[slot << (2 * colour_bits_) | key] =
          (number(east) ^ number(west)) | (number(south) ^ number(north)) << 8;
      if (table.take[slot] != 0) continue;
      table.take[slot] = counter.take;
      table.ring[slot] =
          number(east) | number(south) << 8 | number(west) << 16 | number(north) << 24;
    }
  }
}

void Encoding::find_fits(const Plan& plan, const Tree& tree) {
  const Constraints constraints(plan.puzzle.pieces, tree.size, plan.hints_in(tree));
  const Inventory inventory(plan);
  const std::size_t keys = key_count(colour_bits_);
  for (std::size_t depth = 0; const int cell : tree.order) {
    const RimPattern pattern = tree.size.rim_at(cell);
    CellTable& table = fittings_[constraints.narrow(cell) ? 16 + cell : static_cast<int>(pattern)];
    cells_[depth++].fitting = &table;
    if (!table.fits.empty()) continue;
    const std::size_t words = pattern == 0 ? shape_.interior : shape_.border;
    table.fits.resize(words * keys);
    table.side_masks.resize(colour_bits_ <= 5 ? words : 0);
    for (const Counter& counter : counters_) {
      const Word bit = 1U << counter.slot_bit;
      for (int turn = 0; const Sides& sides : counter.turns) {
        if (rim_of(sides) != pattern ||
            !constraints.allow(cell, inventory.kinds()[counter.kind].pieces.front(), sides))
          continue;
        table.fits[counter.word * keys +
                   (number_of(sides, north) << colour_bits_ | number_of(sides, west))] |= bit;
        if (table.side_masks.empty()) continue;
        table.side_masks[counter.word].north[turn][number_of(sides, north)] |= bit;
        table.side_masks[counter.word].west[turn++][number_of(sides, west)] |= bit;
      }
    }
  }
}

bool Encoding::encode(const Position& position, int depth, Word* pool) const {
  std::array<Word, largest_shape.words()> state{};
  for (const Counter& counter : counters_) {
    const Word copies = position.copies_left[counter.kind];
    state[(counter.interior ? shape_.first_interior() : 0) + counter.word] +=
        (1U << counter.slot_bit) + ((copies - 1) << counter.shift);
  }
  Word* const frontier = &state[shape_.first_frontier()];
  for (const OpenLine& line : open_lines_[depth]) {
    const Colour colour = (line.is_row ? position.row_east : position.column_south)[line.index];
    frontier[line.field.word] |= Word{colour_number_[line.along_frame ? 1 : 0][colour]}
                                 << line.field.shift;
  }

  const Cell& cell = cells_[depth];
  const auto colour_in = [&](Field field) {
    return frontier[field.word] >> field.shift & ((1U << colour_bits_) - 1);
  };
  const Word key = colour_in(cell.north) << colour_bits_ | colour_in(cell.west);
  Word any = 0;
  for (int word = 0; word < (cell.interior ? shape_.interior : shape_.border); ++word) {
    any |= state[shape_.first_candidate() + word] =
        state[(cell.interior ? shape_.first_interior() : 0) + word] &
        cell.fitting->fits[word * key_count(colour_bits_) + key];
  }
  for (int word = 0; word < shape_.words(); ++word) pool[word * pool_stride] = state[word];
  return any != 0;
}

}  // namespace tessarun::puzzle::batch

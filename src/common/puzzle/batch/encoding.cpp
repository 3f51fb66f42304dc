// Packs a subtree's positions into the narrowest states of layout.hpp, and fills the tables that a
// step looks up. Counters go first fit into the words of each compiled shape in turn, until one
// holds them all. The tables are then made for an ancestor a few pieces higher, if its counters fit
// too, so that they serve the subtree's relatives.
//
// Invariant: a position is covered if it has no more copies of any kind left than that ancestor.

#include "common/puzzle/batch/encoding.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <stdexcept>

#include "common/puzzle/batch/pools.hpp"

namespace tessarun::puzzle::batch {

// Not cleared, so that only the pages in use are mapped. The vector code loads whole cache lines.
template <class Value>
Value* Encoding::allocate(std::size_t count) {
  constexpr std::size_t line_bytes = 64;
  void* const block = std::aligned_alloc(line_bytes, count * sizeof(Value));
  if (block == nullptr) throw std::bad_alloc();
  return static_cast<Value*>(memory_.emplace_back(block, std::free).get());
}

Encoding::Encoding(const Catalogue& catalogue)
    : catalogue_(catalogue), counters_(catalogue.kinds().size()) {
  const auto most_words = [](const Catalogue::Group& group) -> std::size_t {
    return group.interior ? largest_shape.interior : largest_shape.border;
  };
  const int colour_bits = catalogue.colour_bits();
  for (const Catalogue::Group& group : catalogue.move_groups()) {
    const std::size_t slots = most_words(group) * word_bits;
    move_tables_.push_back({.take = allocate<Word>(slots),
                            .ring = allocate<Word>(slots),
                            .move = allocate<Word>(slots << 2 * colour_bits)});
  }
  for (const Catalogue::Group& group : catalogue.fit_groups()) {
    fit_tables_.push_back({allocate<Word>(most_words(group) * key_count(colour_bits)),
                           allocate<SideMasks>(most_words(group))});
  }
}

bool Encoding::covers(const Position& position) const {
  return covered_ && position.has_no_more_than(*covered_);
}

bool Encoding::place_counters(const Position& position, Shape shape) {
  std::array<int, largest_shape.first_frontier()> bits_used{};
  // The border goes first, since it has no other place than a shared word.
  for (const bool interior : {false, true}) {
    int* const first = &bits_used[interior ? shape.first_interior() : 0];
    int* const last = first + (interior ? shape.interior : shape.border);
    for (std::size_t kind = 0; kind < counters_.size(); ++kind) {
      const Catalogue::KindFacts facts = catalogue_.kinds()[kind];
      if (facts.interior != interior) continue;
      counters_[kind] = {};
      const unsigned copies = position.copies_left[kind];
      if (copies == 0) continue;
      const int width = static_cast<int>(std::bit_width(copies - 1)) + 1;
      const int bits = facts.has_twin_slot ? 2 * width : width;
      int* const room =
          std::find_if(first, last, [=](int used) { return used + bits <= word_bits; });
      if (room == last) return false;
      counters_[kind] = {.word = static_cast<int>(room - first), .shift = *room, .width = width};
      *room += bits;
    }
  }
  return true;
}

// A spare word or two costs less than a shape known only at run time.
Shape Encoding::narrowest_shape(const Position& position, int depth) {
  const int frontier = catalogue_.cells()[depth].frontier_words;
  for (const Shape shape : compiled_shapes) {
    if (frontier <= shape.frontier && place_counters(position, shape)) return shape;
  }
  if (!place_counters(position, largest_shape))
    throw std::logic_error("a search state is too wide");
  Shape needed{.border = 1, .interior = 1, .frontier = frontier};
  for (std::size_t kind = 0; kind < counters_.size(); ++kind) {
    int& words = catalogue_.kinds()[kind].interior ? needed.interior : needed.border;
    words = std::max(words, counters_[kind].word + 1);
  }
  return needed;
}

void Encoding::fit_to(std::span<const Position> path) {
  const int depth = static_cast<int>(path.size()) - 1;
  shape_ = narrowest_shape(path.back(), depth);
  int top = std::max(depth - most_spare_pieces, 0);
  while (catalogue_.cells()[top].frontier_words > shape_.frontier ||
         !place_counters(path[top], shape_)) {
    ++top;
  }
  covered_ = path[top];
  const auto fill_all = [&](const std::vector<Catalogue::Group>& groups, const auto& tables) {
    for (std::size_t index = 0; index < groups.size(); ++index) {
      if (groups[index].last_depth >= top) fill(groups[index], tables[index]);
    }
  };
  fill_all(catalogue_.move_groups(), move_tables_);
  fill_all(catalogue_.fit_groups(), fit_tables_);
}

void Encoding::fill(const Catalogue::Group& group, const MoveTable& table) const {
  for (const Catalogue::Turn& turn : group.turns) {
    const Counter counter = counters_[turn.kind];
    if (counter.width == 0) continue;
    const std::size_t slot = counter.word * word_bits + slot_bit(turn);
    const Word take = catalogue_.kinds()[turn.kind].has_twin_slot ? 1U | 1U << counter.width : 1U;
    table.move[slot << 2 * catalogue_.colour_bits() | turn.key] =
        (turn.ring & 0xffff) | counter.shift << take_shift_bit | take << take_value_bit;
    if (turn.rank != 0) continue;
    table.take[slot] = take << counter.shift;
    table.ring[slot] = turn.ring;
  }
}

void Encoding::fill(const Catalogue::Group& group, const FitTable& table) const {
  const std::size_t keys = key_count(catalogue_.colour_bits());
  const bool has_masks = has_side_masks(catalogue_.colour_bits());
  std::fill_n(table.fits, words_of(group.interior) * keys, 0);
  if (has_masks) std::fill_n(table.side_masks, words_of(group.interior), SideMasks{});
  for (const Catalogue::Turn& turn : group.turns) {
    const Counter counter = counters_[turn.kind];
    if (counter.width == 0) continue;
    const Word bit = 1U << slot_bit(turn);
    table.fits[counter.word * keys + turn.key] |= bit;
    if (!has_masks) continue;
    table.side_masks[counter.word].north[turn.rank][turn.ring >> 24] |= bit;
    table.side_masks[counter.word].west[turn.rank][turn.ring >> 16 & 0xff] |= bit;
  }
}

Cell Encoding::cell_at(int depth) const {
  const Catalogue::CellFacts& facts = catalogue_.cells()[depth];
  return {.moves = move_tables_[facts.move_group],
          .fitting = fit_tables_[facts.fit_group],
          .interior = catalogue_.move_groups()[facts.move_group].interior,
          .north = facts.north,
          .west = facts.west};
}

bool Encoding::encode(const Position& position, int depth, Word* pool) const {
  std::array<Word, largest_shape.words()> state{};
  for (std::size_t kind = 0; kind < counters_.size(); ++kind) {
    const auto [word, shift, width] = counters_[kind];
    if (width == 0) continue;
    const Catalogue::KindFacts facts = catalogue_.kinds()[kind];
    const Word count = (1U << (width - 1)) + position.copies_left[kind] - 1;
    state[(facts.interior ? shape_.first_interior() : 0) + word] |=
        (facts.has_twin_slot ? count | count << width : count) << shift;
  }
  Word* const frontier = &state[shape_.first_frontier()];
  catalogue_.write_frontier(position, depth, frontier);

  const Cell cell = cell_at(depth);
  const int colour_bits = catalogue_.colour_bits();
  const auto colour_in = [&](Field field) {
    return frontier[field.word] >> field.shift & ((1U << colour_bits) - 1);
  };
  const Word key = colour_in(cell.north) << colour_bits | colour_in(cell.west);
  Word any = 0;
  for (int word = 0; word < words_of(cell.interior); ++word) {
    any |= state[shape_.first_candidate() + word] =
        state[(cell.interior ? shape_.first_interior() : 0) + word] &
        cell.fitting.fits[word * key_count(colour_bits) + key];
  }
  for (int word = 0; word < shape_.words(); ++word) pool[word * pool_stride] = state[word];
  return any != 0;
}

}  // namespace tessarun::puzzle::batch

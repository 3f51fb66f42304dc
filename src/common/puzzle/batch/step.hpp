#pragma once

// The inner loop of the search, over any `Lanes`. Depth-first search spends its time on
// mispredicted branches; this has none. Each lane tries one candidate, both the parent and the
// child are stored whatever the outcome, and the pools' tops advance past the survivors only.
//
// Invariant: every state in a pool has a candidate left. Each word of a state is stored twice a
// step and looked up in four turns, so the time of a node grows with its state's width.
//
// Include this inside a target region, after layout.hpp. `Lanes` provides:
//   Vector, width         a word of `width` states, with the operators of an integer
//   load, store, splat
//   nonzero(v[, within])  a mask of the lanes to keep
//   Packer(mask)          moves the kept lanes to the front, and counts them
//   moved(v, from, to)    the bits from `from` upwards, at `to`; anything below that
//   bit_index(v)          of a single bit; anything below 32 for no bit
//   fits, move            look-ups in a FitTable and a MoveTable

#include "common/puzzle/batch/layout.hpp"

namespace tessarun::puzzle::batch {

/// The colours that a cell must match, still in their frontier words.
template <class Lanes>
struct Corner {
  using Vector = typename Lanes::Vector;

  Vector north_word;
  Vector west_word;
  int north_shift;
  int west_shift;
  int colour_bits;

  [[gnu::always_inline]] [[nodiscard]] Vector north(int at) const {
    return Lanes::moved(north_word, north_shift, at) & Lanes::splat(((1 << colour_bits) - 1) << at);
  }
  [[gnu::always_inline]] [[nodiscard]] Vector west(int at) const {
    return Lanes::moved(west_word, west_shift, at) & Lanes::splat(((1 << colour_bits) - 1) << at);
  }
  [[gnu::always_inline]] [[nodiscard]] Vector key() const { return north(colour_bits) | west(0); }
};

template <class Lanes>
struct Move {
  typename Lanes::Vector take;
  typename Lanes::Vector sides;  ///< East and south, in the two low bytes.
};

/// The look-ups that a Stepper needs, lane by lane from memory through `Lanes::gather`.
template <class Lanes>
struct MemoryLookups {
  [[gnu::always_inline]] static auto fits(const FitTable& table, int word, bool /*interior*/,
                                          const Corner<Lanes>& corner) {
    return Lanes::gather(table.fits + word * key_count(corner.colour_bits), corner.key());
  }

  template <class Vector>
  [[gnu::always_inline]] static Move<Lanes> move(const MoveTable& table, int /*words*/,
                                                 bool /*interior*/, Vector slot,
                                                 const Corner<Lanes>& corner) {
    const Vector entry =
        Lanes::gather(table.move, slot << Lanes::splat(2 * corner.colour_bits) | corner.key());
    return {(entry >> take_value_bit) << ((entry >> take_shift_bit) & 31), entry};
  }
};

/// Stands for a shape that is known only at run time.
inline constexpr int any_shape = static_cast<int>(compiled_shapes.size());

template <class Lanes, int ShapeIndex, bool Interior, bool NextInterior>
class Stepper {
  using Vector = typename Lanes::Vector;

  static constexpr bool is_compiled = ShapeIndex != any_shape;
  static constexpr Shape bound =
      is_compiled ? compiled_shapes[ShapeIndex % any_shape] : largest_shape;
  /// Whether two states fit the registers.
  static constexpr bool is_staggered = Lanes::width == 16 && bound.words() <= 7;

  // Plain arrays, because a template argument drops a vector type's attributes.
  struct State {
    Vector word[bound.words()];
  };

  /// The candidate that each lane tries.
  struct Pick {
    Vector word;  ///< Which of the candidate words holds it.
    Vector bit;   ///< Zero in the lanes beyond the pool's top.
  };

  struct Child {
    State state;
    typename Lanes::Mask lanes;  ///< Those that hold a child.
  };

 public:
  static PoolSizes step(const Level& level, Word* parents, Word* children, int first,
                        PoolSizes sizes) {
    return Stepper(level).run(parents, children, first, sizes);
  }

 private:
  explicit Stepper(const Level& level) : level_(level) {}

  [[nodiscard]] Shape shape() const { return is_compiled ? bound : level_.shape; }
  [[nodiscard]] int first_counter(bool interior) const {
    return interior ? shape().first_interior() : 0;
  }
  [[nodiscard]] int counter_words(bool interior) const {
    return interior ? shape().interior : shape().border;
  }
  [[nodiscard]] int used_words(bool interior) const {
    return shape().first_candidate() + counter_words(interior);
  }

  [[gnu::always_inline]] PoolSizes run(Word* parents, Word* children, int first,
                                       PoolSizes sizes) const {
    const int top = sizes.parents;
    if constexpr (Lanes::width > 1) {
      for (int word = shape().first_candidate(); word < used_words(Interior); ++word) {
        Lanes::store(Lanes::splat(0), parents + word * pool_stride + top);
      }
    }
    Word* parent_top = parents + first;
    Word* child_top = children + sizes.children;
    if constexpr (is_staggered) {
      // From load to store is a chain too long for the processor to overlap with the next. So it is
      // cut in three, and each part works on what the round before has left.
      Child placed{};
      Child fitted{};
      for (int next = first; next < top + 2 * Lanes::width; next += Lanes::width) {
        if (next >= first + 2 * Lanes::width)
          child_top += push(fitted.state, NextInterior, fitted.lanes, child_top);
        if (next != first && next < top + Lanes::width) fit_child(placed, fitted);
        if (next < top) parent_top += place_child(parents + next, parent_top, placed);
      }
    } else {
      for (int next = first; next < top; next += Lanes::width) {
        Child child;
        parent_top += place_child(parents + next, parent_top, child);
        fit_child(child, child);
        child_top += push(child.state, NextInterior, child.lanes, child_top);
      }
    }
    return {static_cast<int>(parent_top - parents), static_cast<int>(child_top - children)};
  }

  /// Returns the number of parents kept.
  [[gnu::always_inline]] int place_child(const Word* parent, Word* parent_top, Child& child) const {
    State& state = child.state;
    for (int word = 0; word < used_words(Interior); ++word) {
      state.word[word] = Lanes::load(parent + word * pool_stride);
    }
    const Pick pick = pick_candidate(state);
    const int kept = push(state, Interior, Lanes::nonzero(strike(state, pick)), parent_top);
    place(state, pick);
    child.lanes = Lanes::nonzero(pick.bit);
    return kept;
  }

  [[gnu::always_inline]] void fit_child(const Child& placed, Child& fitted) const {
    for (int word = 0; word < shape().first_candidate(); ++word)
      fitted.state.word[word] = placed.state.word[word];
    fitted.lanes = Lanes::nonzero(find_candidates(fitted.state), placed.lanes);
  }

  [[gnu::always_inline]] [[nodiscard]] Pick pick_candidate(const State& state) const {
    Vector bits = state.word[shape().first_candidate()];
    Vector which = Lanes::splat(0);
    for (int word = 1; word < counter_words(Interior); ++word) {
      const Vector later = state.word[shape().first_candidate() + word];
      which = Lanes::where_equal(bits, 0, Lanes::splat(word), which);
      bits = Lanes::where_equal(bits, 0, later, bits);
    }
    return {which, bits & -bits};
  }

  /// `value` in the lanes whose pick lies in `word`, and zero in the others.
  [[gnu::always_inline]] [[nodiscard]] Vector if_picked(const Pick& pick, int word,
                                                        Vector value) const {
    if (counter_words(Interior) == 1) return value;
    return Lanes::where_equal(pick.word, word, value, Lanes::splat(0));
  }

  /// Removes the pick from the candidates. Returns the OR of those that remain.
  [[gnu::always_inline]] Vector strike(State& state, const Pick& pick) const {
    Vector remaining = Lanes::splat(0);
    for (int word = 0; word < counter_words(Interior); ++word) {
      remaining |= state.word[shape().first_candidate() + word] ^= if_picked(pick, word, pick.bit);
    }
    return remaining;
  }

  [[gnu::always_inline]] void place(State& state, const Pick& pick) const {
    const int words = counter_words(Interior);
    const Vector slot = (pick.word << 5) | Lanes::bit_index(pick.bit);
    const auto [take, sides] =
        Lanes::move(level_.cell.moves, words, Interior, slot, corner(state, level_.cell));
    for (int word = 0; word < words; ++word) {
      state.word[first_counter(Interior) + word] -= if_picked(pick, word, take);
    }
    write(state, level_.cell.west, sides, 0);
    write(state, level_.cell.north, sides, 8);
  }

  /// Fills in the candidates for the next cell. Returns their OR.
  [[gnu::always_inline]] Vector find_candidates(State& state) const {
    const Corner<Lanes> colours = corner(state, level_.next_cell);
    Vector any = Lanes::splat(0);
    for (int word = 0; word < counter_words(NextInterior); ++word) {
      any |= state.word[shape().first_candidate() + word] =
          state.word[first_counter(NextInterior) + word] &
          Lanes::fits(level_.next_cell.fitting, word, NextInterior, colours);
    }
    return any;
  }

  [[gnu::always_inline]] [[nodiscard]] Corner<Lanes> corner(const State& state,
                                                            const Cell& cell) const {
    return {.north_word = word_with(state, cell.north),
            .west_word = word_with(state, cell.west),
            .north_shift = cell.north.shift,
            .west_shift = cell.west.shift,
            .colour_bits = level_.colour_bits};
  }

  // These two name each frontier word by a constant, since an index would put the state in memory.
  [[gnu::always_inline]] [[nodiscard]] Vector word_with(const State& state, Field field) const {
    Vector bits = state.word[shape().first_frontier()];
    for (int word = 1; word < shape().frontier; ++word) {
      if (word == field.word) bits = state.word[shape().first_frontier() + word];
    }
    return bits;
  }

  [[gnu::always_inline]] void write(State& state, Field field, Vector sides, int from) const {
    const Vector colour = Lanes::moved(sides, from, field.shift);
    const Word mask = ((1U << level_.colour_bits) - 1) << field.shift;
    for (int word = 0; word < shape().frontier; ++word) {
      const bool holds_field = shape().frontier == 1 || word == field.word;
      Vector& bits = state.word[shape().first_frontier() + word];
      bits ^= (bits ^ colour) & Lanes::splat(static_cast<int>(holds_field ? mask : 0));
    }
  }

  [[gnu::always_inline]] int push(const State& state, bool interior, typename Lanes::Mask keep,
                                  Word* top) const {
    const typename Lanes::Packer packer(keep);
    for (int word = 0; word < used_words(interior); ++word) {
      Lanes::store(packer.pack(state.word[word]), top + word * pool_stride);
    }
    return packer.count();
  }

  // A copy, so that the compiler need not reload it after each store to a pool.
  const Level level_;
};

template <class Lanes, int ShapeIndex = 0>
Step select_step(const Level& level) {
  if constexpr (ShapeIndex != any_shape) {
    if (level.shape != compiled_shapes[ShapeIndex])
      return select_step<Lanes, ShapeIndex + 1>(level);
  }
  if (level.cell.interior) {
    return level.next_cell.interior ? &Stepper<Lanes, ShapeIndex, true, true>::step
                                    : &Stepper<Lanes, ShapeIndex, true, false>::step;
  }
  return level.next_cell.interior ? &Stepper<Lanes, ShapeIndex, false, true>::step
                                  : &Stepper<Lanes, ShapeIndex, false, false>::step;
}

}  // namespace tessarun::puzzle::batch

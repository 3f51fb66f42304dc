#pragma once

// Include this inside a target region, after layout.hpp.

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

/// The look-ups that step.hpp needs, lane by lane from memory through `Lanes::gather`.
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

}  // namespace tessarun::puzzle::batch

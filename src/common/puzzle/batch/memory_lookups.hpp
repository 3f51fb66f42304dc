#pragma once

// Include this inside a target region, after layout.hpp.

#include "common/puzzle/batch/layout.hpp"

namespace tessarun::puzzle::batch {

/// The look-ups that step.hpp needs, lane by lane from memory through `Lanes::gather`.
template <class Lanes>
struct MemoryLookups {
  template <class Vector>
  [[gnu::always_inline]] static Vector fits(const TableView& table, int word, bool /*interior*/,
                                            int colour_bits, Vector north, Vector west) {
    return Lanes::gather(table.fits + word * key_count(colour_bits),
                         (north << Lanes::splat(colour_bits)) | west);
  }

  template <class Vector>
  [[gnu::always_inline]] static Vector take(const TableView& table, int /*words*/, Vector slot) {
    return Lanes::gather(table.take, slot);
  }

  template <class Vector>
  [[gnu::always_inline]] static Vector change(const TableView& table, int /*words*/,
                                              bool /*interior*/, int colour_bits, Vector slot,
                                              Vector north, Vector west) {
    const Vector shift = Lanes::splat(colour_bits);
    return Lanes::gather(table.change, (((slot << shift) | north) << shift) | west);
  }
};

}  // namespace tessarun::puzzle::batch

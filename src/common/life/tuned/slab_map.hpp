#pragma once

#include <vector>

#include "common/life/strip.hpp"

namespace tessarun::life::tuned {

/// A region of a strip, kept roughly: one range of bytes for each slab of rows.
class SlabMap {
 public:
  explicit SlabMap(Coord height) : height_(height), bytes_(divide_up(height, slab_rows)) {}

  [[nodiscard]] Coord slabs() const { return std::ssize(bytes_); }
  [[nodiscard]] Box slab(Coord index) const {
    return {bytes_[index], {index * slab_rows, std::min((index + 1) * slab_rows, height_)}};
  }
  /// The indices of the slabs that these rows touch.
  [[nodiscard]] Range slabs_of(Range rows) const {
    const Range inside = rows.within({0, height_});
    return inside.empty() ? Range{}
                          : Range{inside.begin / slab_rows, divide_up(inside.end, slab_rows)};
  }

  void include(const Box& box) {
    const Range touched = slabs_of(box.y);
    for (Coord index = touched.begin; index < touched.end; ++index) bytes_[index].include(box.x);
  }
  void clear() { std::ranges::fill(bytes_, Range{}); }

 private:
  Coord height_;
  std::vector<Range> bytes_;
};

}  // namespace tessarun::life::tuned

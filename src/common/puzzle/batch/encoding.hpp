#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/puzzle/batch/catalogue.hpp"

namespace tessarun::puzzle::batch {

/// Translates some of a tree's positions into the terms of layout.hpp: those whose pieces left are
/// among a set that it was last fitted to.
class Encoding {
 public:
  explicit Encoding(const Catalogue& catalogue);

  [[nodiscard]] bool covers(const Position& position) const;

  /// Covers the last of `path` with the narrowest states, and as many of its relatives as those
  /// have room for. Takes a few microseconds.
  void fit_to(std::span<const Position> path);

  /// Covers nothing.
  void forget() { covered_.reset(); }

  [[nodiscard]] Shape shape() const { return shape_; }

  /// For the states with `depth` pieces placed, which must leave two cells or more. It changes only
  /// with the shape.
  [[nodiscard]] Level level(int depth) const {
    return {.shape = shape_,
            .colour_bits = catalogue_.colour_bits(),
            .cell = cell_at(depth),
            .next_cell = cell_at(depth + 1)};
  }

  /// Writes `position`, with `depth` pieces placed, as the first state of `pool`.
  /// Returns whether it has any candidate.
  bool encode(const Position& position, int depth, Word* pool) const;

 private:
  /// The bits that count one kind's copies. A twin slot's counter follows directly.
  struct Counter {
    int word = 0;  ///< Among the words of its sort.
    int shift = 0;
    int width = 0;  ///< 0 if no copy is left.
  };

  [[nodiscard]] bool place_counters(const Position& position, Shape shape);
  [[nodiscard]] Shape narrowest_shape(const Position& position, int depth);
  [[nodiscard]] int words_of(bool interior) const {
    return interior ? shape_.interior : shape_.border;
  }
  [[nodiscard]] int slot_bit(const Catalogue::Turn& turn) const {
    const Counter& counter = counters_[turn.kind];
    return counter.shift + counter.width * (turn.is_twin ? 2 : 1) - 1;
  }
  void fill(const Catalogue::Group& group, const MoveTable& table) const;
  void fill(const Catalogue::Group& group, const FitTable& table) const;
  [[nodiscard]] Cell cell_at(int depth) const;
  template <class Value>
  [[nodiscard]] Value* allocate(std::size_t count);

  const Catalogue& catalogue_;
  Shape shape_;
  std::optional<Position> covered_;
  std::vector<Counter> counters_;  ///< By kind.
  std::vector<MoveTable> move_tables_;
  std::vector<FitTable> fit_tables_;
  std::vector<std::shared_ptr<void>> memory_;
};

}  // namespace tessarun::puzzle::batch

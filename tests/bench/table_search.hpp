#pragma once

#include <span>
#include <vector>

#include "common/puzzle/puzzle.hpp"

namespace tessarun::bench {

/// The usual fast solver, as a baseline: depth first, in rows along the shorter side, with each
/// cell's candidates looked up by its rim and its two colours. Not for a strip.
class TableSearch {
 public:
  explicit TableSearch(const puzzle::Puzzle& pieces)
      : size_(pieces.size.width <= pieces.size.height ? pieces.size : pieces.size.transposed()) {
    for (const puzzle::Sides& sides : pieces.pieces)
      colours_ = std::max<std::size_t>(colours_, std::ranges::max(sides) + 1);
    std::vector<std::vector<Entry>> lists(16 * colours_ * colours_);
    for (int move = 0; move < 4 * size_.cells(); ++move) {
      const puzzle::Sides sides = puzzle::turned(pieces.pieces[move / 4], move % 4);
      lists[key_of(puzzle::rim_of(sides), sides[puzzle::north], sides[puzzle::west])].push_back(
          {static_cast<std::uint16_t>(move / 4), sides[puzzle::east], sides[puzzle::south]});
    }
    for (const std::vector<Entry>& list : lists) {
      entries_.insert(entries_.end(), list.begin(), list.end());
      starts_.push_back(static_cast<std::uint16_t>(entries_.size()));
    }
    for (int cell = 0; cell < size_.cells(); ++cell) rims_[cell] = size_.rim_at(cell);
    while (!pieces.is_corner(anchor_)) ++anchor_;
  }

  /// Up to the board's turns: one corner piece must lie at the top left, or on an oblong board at
  /// either end of the first row.
  std::uint64_t count() {
    solutions_ = 0;
    for (const Entry& entry : entries_for(0)) {
      if (entry.piece == anchor_ || size_.width != size_.height) place(0, entry);
    }
    return solutions_;
  }

 private:
  struct Entry {
    std::uint16_t piece;
    puzzle::Colour east;
    puzzle::Colour south;
  };

  [[nodiscard]] std::size_t key_of(std::size_t rim, std::size_t north, std::size_t west) const {
    return (rim * colours_ + north) * colours_ + west;
  }

  [[nodiscard]] std::span<const Entry> entries_for(int cell) const {
    const std::size_t key = key_of(rims_[cell], norths_[cell], wests_[cell]);
    return {entries_.data() + starts_[key], entries_.data() + starts_[key + 1]};
  }

  void place(int cell, Entry entry) {
    norths_[cell + size_.width] = entry.south;
    wests_[cell + 1] = entry.east;
    is_used_[entry.piece] = true;
    if (cell + 1 == size_.cells()) {
      ++solutions_;
    } else if (cell + 1 != size_.width || is_used_[anchor_]) {
      for (const Entry next : entries_for(cell + 1)) {
        if (!is_used_[next.piece]) place(cell + 1, next);
      }
    }
    is_used_[entry.piece] = false;
  }

  puzzle::Size size_;
  std::size_t colours_ = 1;
  int anchor_ = 0;
  std::vector<Entry> entries_;
  std::vector<std::uint16_t> starts_{0};
  std::array<puzzle::RimPattern, puzzle::max_cells> rims_{};
  std::array<puzzle::Colour, puzzle::max_cells + puzzle::max_side> norths_{};
  std::array<puzzle::Colour, puzzle::max_cells + 1> wests_{};
  std::array<bool, puzzle::max_cells> is_used_{};
  std::uint64_t solutions_ = 0;
};

}  // namespace tessarun::bench

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "common/math/random.hpp"
#include "common/puzzle/inventory.hpp"
#include "common/puzzle/plan.hpp"

namespace tessarun::puzzle {

/// All that the rest of a search depends on, once some pieces are placed.
struct Position {
  std::array<std::uint8_t, max_cells> copies_left{};  ///< By kind.
  std::array<Colour, max_side> column_south{};        ///< Of each column's last piece.
  std::array<Colour, max_side> row_east{};            ///< Of each row's last piece.

  /// Of any kind of piece.
  [[nodiscard]] bool has_no_more_than(const Position& other) const {
    unsigned surplus = 0;
    for (std::size_t kind = 0; kind < copies_left.size(); ++kind)
      surplus |= static_cast<unsigned>(copies_left[kind] > other.copies_left[kind]);
    return surplus == 0;
  }
};

/// Steps through a tree one node at a time, with the candidates looked up by their colours.
/// It serves the top of the tree and the sampler; the bulk of a search goes to BatchCounter.
class Walker {
 public:
  Walker(const Plan& plan, const Tree& tree);

  /// The empty board.
  [[nodiscard]] const Position& start() const { return start_; }

  /// Calls `visit(placement)` for each way to add a piece to the `depth` pieces of `position`.
  template <class Visit>
  void for_each_move(const Position& position, int depth, Visit visit) const {
    const Cell& cell = cells_[depth];
    const int key =
        key_of(cell.rim, position.column_south[cell.column], position.row_east[cell.row]);
    for (int index = first_move_[key]; index != first_move_[key + 1]; ++index) {
      if (position.copies_left[moves_[index].kind] != 0 &&
          (cell.allows.empty() || cell.allows[index]))
        visit(moves_[index].placement);
    }
  }

  /// Adds a piece to the `depth` pieces of `position`.
  void place(Position& position, int depth, Placement placement) const {
    const Sides sides = turned(pieces_[placement.piece], placement.turns);
    --position.copies_left[kind_of_piece_[placement.piece]];
    position.column_south[cells_[depth].column] = sides[south];
    position.row_east[cells_[depth].row] = sides[east];
  }

 private:
  struct Cell {
    int row;
    int column;
    RimPattern rim;
    std::vector<bool> allows{};  ///< By move; empty if neither the anchor nor hints have a say.
  };
  struct Move {
    Placement placement;
    std::uint8_t kind;
  };

  [[nodiscard]] int key_of(RimPattern pattern, Colour above, Colour left) const {
    return (static_cast<int>(pattern) * colour_count_ + colour_index_[above]) * colour_count_ +
           colour_index_[left];
  }

  void restrict_cells(const Plan& plan, const Tree& tree);

  std::vector<Sides> pieces_;
  std::vector<std::uint8_t> kind_of_piece_;
  std::vector<Cell> cells_;
  std::array<std::uint8_t, 256> colour_index_{};
  int colour_count_ = 1;
  std::vector<std::uint16_t> first_move_;
  std::vector<Move> moves_;
  Position start_;
};

struct Sample {
  /// An unbiased estimate of Tree::subtree_nodes. It is exact if no depth outgrows the population.
  std::vector<double> subtree_nodes;
  /// Equally likely nodes of the depth that was asked for, and the estimated number of all there.
  std::vector<std::vector<Placement>> paths;
  double nodes_at_depth = 0;
};

/// Follows at most `population` nodes from each depth to the next. `plan` need not hold `tree`.
[[nodiscard]] Sample sample_tree_of(const Plan& plan, const Tree& tree, int population,
                                    KeyedRandom random, int path_depth = 0);

}  // namespace tessarun::puzzle

#pragma once

#include <map>

#include "common/math/random.hpp"
#include "common/puzzle/heuristic/lineage.hpp"

namespace tessarun::puzzle::heuristic {

/// Fills a board cell by cell, and keeps the `width` most promising ways to do so.
class BeamSearch {
 public:
  /// `oriented` must outlive it. Boards with over `most_mismatches` are dropped.
  BeamSearch(const OrientedPuzzle& oriented, std::size_t width, int most_mismatches,
             KeyedRandom random);

  /// Fills one more cell. Returns the placements that it weighed.
  std::uint64_t advance();

  /// Every cell is filled, or no board is left.
  [[nodiscard]] bool is_over() const { return states_.empty() || depth_ == oriented_.order.size(); }

  /// Once it is over: the path with the fewest mismatches, if any is left.
  [[nodiscard]] std::optional<std::vector<Move>> best() const;

  /// Roughly, of one that is `width` wide.
  [[nodiscard]] static std::size_t bytes_per_board(std::size_t colours);

 private:
  using PieceSet = std::array<std::uint64_t, max_cells / 64>;
  using MoveSet = std::array<PieceSet, 4>;  ///< By turns.

  struct State {
    PieceSet left{};
    std::array<Colour, max_side> souths{};
    std::array<Colour, max_side> easts{};
    float score = 0;
    int mismatches = 0;
  };

  struct Child {
    float score;
    Link link;
  };

  /// The moves for the cells with one pattern of rim.
  struct Options {
    std::vector<std::vector<Move>> exact;  ///< By north and west colour.
    std::vector<MoveSet> by_north;
    std::vector<MoveSet> by_west;
    MoveSet all{};
  };

  struct Site {
    int row = 0;
    int column = 0;
    Colour east = rim;
    Colour south = rim;

    [[nodiscard]] Sides met_by(const State& state) const {
      return {state.souths[column], east, south, state.easts[row]};
    }
  };

  [[nodiscard]] const Options& options_for(RimPattern pattern);
  void pass_hint(Move move);
  void offer_matches(const Options& options);
  void offer_mismatches(const Options& options, bool any_number);
  void offer(std::uint32_t parent, Move move);
  void trim();
  void adopt();

  const OrientedPuzzle& oriented_;
  const Pairings& pairings_ = Pairings::table();
  std::size_t colours_;
  std::size_t width_;
  int most_mismatches_;
  std::vector<float> jitters_;  ///< By piece.
  /// By move and side: how many of the piece's earlier sides have that colour.
  std::vector<Sides> repeats_;
  std::map<RimPattern, Options> options_;

  std::size_t depth_ = 0;
  std::vector<State> states_;
  std::vector<Stock> stocks_;  ///< By state and colour.
  Lineage lineage_;

  // Of the cell in hand.
  Site site_;
  std::vector<Child> children_;  ///< In the order of their parents, but for the mismatches.
  float cutoff_ = 0;             ///< What a child must beat.
  float largest_gain_ = 0;
  std::uint64_t weighed_ = 0;
  std::vector<float> sample_;
  std::vector<State> next_states_;
  std::vector<Stock> next_stocks_;
};

}  // namespace tessarun::puzzle::heuristic

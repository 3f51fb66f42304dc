// A beam search. If the unplaced pieces have r sides of a colour, and m pairs of them are left once
// the open edges are served, those sides can be matched up in r! / (m! 2^m) ways. The beam keeps
// the boards for which the product over all colours is largest. These use some colours up, which is
// to say that they place the hard pieces early.

#include "common/puzzle/heuristic/search.hpp"

#include <bitset>
#include <cmath>
#include <map>
#include <span>
#include <tuple>

namespace tessarun::puzzle::heuristic {
namespace {

constexpr std::size_t beam_width = 2000;
// Tells attempts apart.
constexpr double noise = 0.04;

struct State {
  std::bitset<max_cells> is_used;
  std::array<Colour, max_side> souths{};
  Colour east = rim;
  float score = 0;
};

struct Child {
  float score;
  int parent;
  Move move;
};

class Beam {
 public:
  Beam(const OrientedPuzzle& oriented, KeyedRandom& random)
      : oriented_(oriented), colours_(oriented.colours), states_(1), counts_(2 * colours_) {
    for (const Sides& sides : oriented.pieces) {
      for (const Colour colour : sides) ++counts_[colour];
      jitters_.push_back(static_cast<float>(noise * random.unit()));
    }
    for (std::size_t colour = 0; colour < colours_; ++colour)
      counts_[colours_ + colour] = static_cast<std::int16_t>((counts_[colour] + 1) / 2);
    for (std::size_t count = 1; count < logs_.size(); ++count)
      logs_[count] = std::log(static_cast<float>(count));
  }

  /// Returns whether any board is left.
  bool fill(int cell) {
    const std::vector<std::vector<Move>>& fitting = table_for(cell);
    const int column = cell % oriented_.size.width;
    std::vector<Child> children;
    for (int parent = 0; parent < std::ssize(states_); ++parent) {
      const State& state = states_[parent];
      for (const Move move : fitting[state.souths[column] * colours_ + state.east]) {
        if (state.is_used[move.piece]) continue;
        const std::span counts = std::span(counts_).subspan(2 * colours_ * parent);
        const float gain = spend(counts, move, 1);
        std::ignore = spend(counts, move, -1);
        if (gain > -1e8F)
          children.push_back({state.score + gain + jitters_[move.piece], parent, move});
      }
    }
    if (children.empty()) return false;
    if (children.size() > beam_width) {
      std::ranges::nth_element(children, children.begin() + beam_width, std::greater{},
                               &Child::score);
      children.resize(beam_width);
    }
    adopt(children, column);
    generations_.push_back(std::move(children));
    return true;
  }

  [[nodiscard]] Path best_path() const {
    Path path(generations_.size());
    auto node = std::ranges::max_element(states_, {}, &State::score) - states_.begin();
    for (std::size_t depth = path.size(); depth-- > 0; node = generations_[depth][node].parent)
      path[depth] = generations_[depth][node].move;
    return path;
  }

 private:
  /// Takes a move's sides from the counts, or with a `step` of -1 puts them back. Returns the
  /// change in the score.
  [[nodiscard]] float spend(std::span<std::int16_t> counts, Move move, int step) const {
    const Sides sides = oriented_.sides_of(move);
    float gain = 0;
    for (const Side side : {north, west, east, south}) {
      if (sides[side] == rim) continue;
      std::int16_t& left = counts[sides[side]];
      std::int16_t& pairs = counts[colours_ + sides[side]];
      gain -= logs_[left];
      left = static_cast<std::int16_t>(left - step);
      if (side == north || side == west) continue;
      gain += pairs > 0 ? logs_[2UL * pairs] : -1e9F;
      pairs = static_cast<std::int16_t>(pairs - step);
    }
    return gain;
  }

  void adopt(const std::vector<Child>& children, int column) {
    std::vector<State> states;
    std::vector<std::int16_t> counts(2 * colours_ * children.size());
    for (const auto& [score, parent, move] : children) {
      const std::span own = std::span(counts).subspan(2 * colours_ * states.size());
      std::copy_n(&counts_[2 * colours_ * parent], 2 * colours_, own.begin());
      std::ignore = spend(own, move, 1);
      State& state = states.emplace_back(states_[parent]);
      state.is_used[move.piece] = true;
      state.souths[column] = move.south;
      state.east = move.east;
      state.score = score;
    }
    states_ = std::move(states);
    counts_ = std::move(counts);
  }

  /// By north and west colour.
  const std::vector<std::vector<Move>>& table_for(int cell) {
    const auto [table, is_new] =
        tables_.try_emplace(oriented_.constraints.key_of(cell), colours_ * colours_);
    for (const Move move : is_new ? oriented_.moves_for(cell) : std::vector<Move>{}) {
      const Sides sides = oriented_.sides_of(move);
      if (oriented_.constraints.clashes(cell, sides) == 0)
        table->second[sides[north] * colours_ + sides[west]].push_back(move);
    }
    return table->second;
  }

  const OrientedPuzzle& oriented_;
  std::size_t colours_;
  std::vector<State> states_;
  std::vector<std::int16_t> counts_;  ///< For each state: r by colour, then m by colour.
  std::vector<std::vector<Child>> generations_;
  std::map<int, std::vector<std::vector<Move>>> tables_;
  std::vector<float> jitters_;  ///< By piece.
  std::array<float, 4 * max_cells + 2> logs_{};
};

}  // namespace

Path find_prefix(const OrientedPuzzle& oriented, int depth, KeyedRandom& random) {
  Beam beam(oriented, random);
  for (int cell = 0; cell < depth && beam.fill(cell); ++cell) {
  }
  return beam.best_path();
}

}  // namespace tessarun::puzzle::heuristic

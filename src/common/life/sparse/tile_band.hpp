#pragma once

#include <vector>

#include "common/life/sparse/kernel.hpp"
#include "common/life/sparse/stamps.hpp"
#include "common/system/pages.hpp"

namespace tessarun::life {

/// The tiles that have or had live cells, in some whole rows of tiles. For one thread.
///
/// A step is: publish(); give each neighbouring band its news(); step().
class TileBand {
 public:
  /// What a band needs to know of a tile just beyond it.
  struct News {
    Coord column;
    std::array<std::uint32_t, tile_generations> rows;  ///< The nearest.
    std::uint64_t changes;
  };

  using Totals = std::array<std::uint64_t, tile_generations>;

  static constexpr double bytes_per_tile = 200;
  /// In tiles. The plots lie side by side from column 0.
  static constexpr Coord plot_columns = 1 << 25;

  /// It keeps to dead and frozen edges, and knows nothing of joined ones. Tile (0, 0) starts at
  /// (Grid::left(), 0).
  /// With several `plots`, which are a power of two, each has a population of its own.
  TileBand(const Grid& grid, Isa isa, Range tile_rows, std::size_t plots = 1);

  /// In cells.
  [[nodiscard]] Range rows() const;
  /// Forgets the tiles outside them. The neighbouring bands must do this too.
  void move_to(Range tile_rows);

  /// Its row must be one of the band's.
  void add(const RowPiece& piece);
  void clip(const Box& box);
  /// Those that may have cells in `box`.
  void for_each_stamp(const Box& box, const StampSink& visit);
  /// In no order. The band must have counted all of its steps.
  void for_each_stamp_of_plot(std::size_t plot, const StampSink& visit) const;
  void clear_plot(std::size_t plot);

  /// A step of another length than the last, or the first to count, must follow this.
  void wake_all();
  void publish();
  /// For the band to the north or south. The caller empties it.
  [[nodiscard]] std::vector<News>& news(Direction side) { return news_[side]; }
  void receive(Direction side, std::span<const News> news);
  void step(const circuit::SweepPair& sweeps, int generations, bool counts);
  /// After each generation of the last step, if it counted.
  [[nodiscard]] const Totals& populations(std::size_t plot = 0) const { return populations_[plot]; }

  [[nodiscard]] std::size_t size() const { return places_.size() - 1; }
  [[nodiscard]] std::size_t awake() const { return awake_count_ + touched_.size(); }
  [[nodiscard]] double bytes() const;
  /// Calls `visit(row, is_awake)` for each of its own tiles.
  void for_each_tile(const std::function<void(Coord, bool)>& visit) const;

 private:
  struct Place {
    Coord row = 0;
    Coord column = 0;

    auto operator<=>(const Place&) const = default;
  };

  /// A ghost is a copy of a tile of the next band. It passes for listed, as tile 0 does, and so is
  /// never woken.
  enum State : std::uint8_t { asleep = 0, listed = 1, ghost = 3 };

  [[nodiscard]] std::size_t plot_of(TileId id) const {
    return static_cast<std::size_t>(places_[id].column) / plot_columns & (populations_.size() - 1);
  }
  [[nodiscard]] TileId& slot_of(Place place);
  TileId tile_at(Place place);
  void index_tiles();
  [[nodiscard]] Stamp stamp_of(TileId id) const;
  [[nodiscard]] Changes borders_of(TileId id) const;
  void touch(TileId id);
  void wake(TileId id);
  void spread(TileId id, Changes changes);
  [[nodiscard]] const WindowMask* masks_of_awake();
  /// Stores some results, and wakes the tiles that they affect.
  void commit(std::size_t first, std::size_t end);
  void reap();

  Box changeable_;
  Coord left_;
  SparseKernel kernel_;
  Range tile_rows_;
  bool has_neighbours_ = false;

  // By id.
  PagedArray<Tile> tiles_;
  std::vector<Place> places_{1};
  std::vector<State> states_{listed};
  std::vector<std::uint8_t> gaps_{0};  ///< A bit for each Direction without a tile of its own.
  std::vector<TileCounts> counts_{1};

  std::vector<TileId> slots_;  ///< An open hash table of the places.
  std::vector<TileId> order_;  ///< Reading order, unless it is too short.
  std::size_t size_after_reaping_ = 0;

  std::vector<TileId> touched_;  ///< Since the last publish().
  std::vector<bool> is_touched_;
  PagedArray<TileId> awake_;
  std::size_t awake_count_ = 0;
  std::vector<TileId> computed_;
  PagedArray<TileResult> results_;
  std::vector<WindowMask> masks_;
  std::array<std::vector<std::pair<TileId, Changes>>, 2> at_border_;
  std::array<std::vector<News>, 2> news_;
  std::vector<Totals> populations_;  ///< By plot.
};

}  // namespace tessarun::life

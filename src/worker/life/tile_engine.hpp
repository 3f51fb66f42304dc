#pragma once

#include <deque>

#include "common/life/sparse/tile_band.hpp"
#include "worker/life/sparse_engine.hpp"
#include "worker/life/tile_planner.hpp"

namespace tessarun::worker {

/// Tiles, in bands of rows: one for each thread that has work, from rank 0's first on.
class TileEngine final : public SparseEngine {
 public:
  /// The first bands are cut for cells that lie in `live`.
  TileEngine(Site& site, const life::Box& live, std::uint64_t generation);

  Advance advance(const Goal& goal, const Watch& watch) override;
  [[nodiscard]] life::Box box_of(int rank) const override { return box_of(rank, cuts_); }
  void add(std::string_view batch) override;
  void clip(const life::Box& box) override;
  [[nodiscard]] life::CellSummary summary(life::Detail detail) override;
  [[nodiscard]] Samples sample(const life::View& view) override;
  [[nodiscard]] Figures figures() const override;

 private:
  using Cuts = TilePlanner::Cuts;
  using News = std::vector<life::TileBand::News>;

  [[nodiscard]] life::Stamps stamps_in(const life::Box& box) override;
  [[nodiscard]] life::Range bands_of(int rank, const Cuts& cuts) const;
  [[nodiscard]] life::Box box_of(int rank, const Cuts& cuts) const;
  void take_cuts(Cuts cuts);
  void regroup();
  void place(std::string_view batch);
  [[nodiscard]] TilePlanner::Report report();
  /// Takes the goal from `done` generations through some more.
  void run(const Goal& goal, std::uint64_t done, std::uint64_t generations);
  void step(int generations);
  void trade_news();
  void wake_all();

  TilePlanner planner_;
  Cuts cuts_;
  std::deque<life::TileBand> bands_;
  std::vector<std::array<News, 2>> heard_;  ///< By band, from the north and the south.
  std::vector<double> work_;                ///< By band: the tiles computed since the last report.
  life::circuit::SweepPair sweeps_;         ///< The first is for the next generation.
  mpi::Exchange borders_;
  bool is_counting_ = false;
};

}  // namespace tessarun::worker

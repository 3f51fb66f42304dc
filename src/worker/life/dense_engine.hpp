#pragma once

#include <optional>

#include "worker/life/engine.hpp"

namespace tessarun::worker {

/// One rank's block of a full board, and the halo exchange that advances it.
class DenseEngine final : public Engine {
 public:
  /// All the cells that will be added must lie in `live`, or within a twisted grid's Seams.
  DenseEngine(Site& site, const life::Box& live, std::uint64_t generation);
  ~DenseEngine() override;

  Advance advance(const Goal& goal, const Watch& watch) override;
  [[nodiscard]] life::Box box_of(int rank) const override { return partition_.box_of(rank); }
  void add(std::string_view batch) override;
  [[nodiscard]] bool add_own_part(const life::Soup& soup) override;
  void clip(const life::Box& box) override;
  [[nodiscard]] Bytes copy(const life::Box& box) override;
  [[nodiscard]] life::CellSummary summary(life::Detail detail) override;
  [[nodiscard]] Samples sample(const life::View& view) override;
  [[nodiscard]] std::vector<life::Coord> live_bands(life::Range rows, life::Coord height) override;
  [[nodiscard]] Figures figures() const override;

 private:
  /// A time block that is computed in slices.
  struct SlowBlock {
    int generations = 0;
    life::Counted counted;
    int jobs = 0;
    int slices_done = 0;
  };

  void take_partition(const life::Partition& partition);
  /// Moves to the next frame, if one is needed. Returns false if it would not fit the memory.
  [[nodiscard]] bool make_room();
  // These take the goal from `done` generations on, and return how many more are done.
  std::uint64_t run_blocks(const Goal& goal, std::uint64_t done);
  std::uint64_t run_slice(const Goal& goal, std::uint64_t done);
  void run_block(int generations, life::Counted counted);
  void finish_block(const Goal& goal, std::uint64_t done, life::Counted counted);
  void start_row_exchange(int generations);
  void exchange_halos(int generations);
  /// `plan` prepares jobs, and returns those to compute.
  void plan_and_compute(const std::function<life::Range()>& plan);
  /// Calls `visit(rows, thread)` in parallel on whole slabs that cover its box.
  void for_each_band(const std::function<void(life::Range, int)>& visit) const;

  life::Setup setup_;  ///< Untwisted.
  Figures& figures_;
  std::uint64_t generation_;
  life::Partition partition_;
  life::Box box_;
  int depth_ = 1;
  int slices_ = 1;
  std::optional<life::Box> next_frame_;  ///< Needed before another block.
  std::unique_ptr<life::Strip> strip_;
  mpi::Exchange halos_;
  mpi::Exchange tally_;
  std::array<std::vector<std::uint64_t>, 2> edges_;  ///< By side, on their way out.
  std::optional<SlowBlock> slow_block_;
};

}  // namespace tessarun::worker

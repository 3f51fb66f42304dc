#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "common/life/setup.hpp"
#include "common/mpi/exchange.hpp"
#include "worker/context.hpp"
#include "worker/life/courier.hpp"

namespace tessarun::worker {

/// One rank's block of a Life board, and the halo exchange that advances it.
/// Construction, advance(), gather(), scatter() and destruction are collective.
class Shard {
 public:
  enum class Pause : std::uint8_t { none, asked, signal, memory_limit };

  struct Goal {
    std::uint64_t generations = 0;
    // The populations to count, by the generations from now. With 0 there are none.
    std::uint64_t first_counted = 0;
    std::uint64_t count_every = 1;

    void serialize(auto& archive, unsigned /*version*/) {
      archive& generations& first_counted& count_every;
    }
  };

  struct Advance {
    std::uint64_t generations = 0;
    Pause pause = Pause::none;  ///< Why there were no more.
  };

  struct Figures {
    double compute_seconds = 0;
    double wait_seconds = 0;
    double cell_updates = 0;     ///< The strip's cells times the generations.
    double skipped_updates = 0;  ///< Those of them that lay in empty space.
    std::uint64_t blocks = 0;
    int depth = 0;

    void serialize(auto& archive, unsigned /*version*/) {
      archive& compute_seconds& wait_seconds& cell_updates& skipped_updates& blocks& depth;
    }
  };

  /// Told the generations done before each run of time blocks, or slice of one. Returning false
  /// makes it the last.
  using Watch = std::function<bool(std::uint64_t)>;

  Shard(const Context& context, const life::Setup& setup, const life::Box& frame);

  /// The same on every rank. `watch` may be empty. A pause may come within a time block, which the
  /// next call continues; the cells are meanwhile those from before it.
  Advance advance(const Goal& goal, const Watch& watch);
  /// This rank's part of those that the last advance() counted.
  [[nodiscard]] const std::vector<std::uint64_t>& populations() const { return populations_; }

  /// Adds what lies in this rank's box.
  void add(std::string_view batch);
  /// Adds the batches that each rank has, which lie in its box among the `givers`.
  void scatter(const Courier::BoxOf& givers, std::span<const Bytes> batches);
  /// The cells of this rank's box among the `takers`.
  [[nodiscard]] std::vector<Bytes> gather(const Courier::BoxOf& takers);

  /// Calls `visit(rows, thread)` in parallel on whole slabs that cover its box.
  void for_each_band(const std::function<void(life::Range, int)>& visit) const;

  [[nodiscard]] const life::Setup& setup() const { return setup_; }
  [[nodiscard]] const life::Partition& partition() const { return partition_; }
  [[nodiscard]] const life::Box& frame() const { return partition_.frame; }
  [[nodiscard]] const life::Box& box() const { return box_; }
  /// Requires a box().
  [[nodiscard]] life::Strip& strip() const { return *strip_; }
  [[nodiscard]] Threads& threads() const { return *threads_; }
  [[nodiscard]] Figures figures() const;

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
  void compute(const std::function<life::Range()>& plan);
  void wait_for(mpi::Exchange& exchange);

  const Context& context_;
  life::Setup setup_;
  life::Partition partition_;
  life::Box box_;
  int slices_ = 1;
  std::optional<life::Box> next_frame_;  ///< Needed before another block.
  std::unique_ptr<life::Strip> strip_;
  std::unique_ptr<Threads> threads_;
  mpi::Exchange halos_;
  mpi::Exchange tally_;
  Courier courier_;
  std::array<std::vector<std::uint64_t>, 2> edges_;  ///< By side, on their way out.
  std::optional<SlowBlock> slow_block_;
  bool has_advanced_ = false;
  std::vector<std::uint64_t> populations_;
  Figures figures_;
};

}  // namespace tessarun::worker

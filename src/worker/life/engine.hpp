#pragma once

#include <functional>
#include <memory>
#include <stdexcept>

#include "common/life/cell_summary.hpp"
#include "common/life/setup.hpp"
#include "common/life/soup.hpp"
#include "common/life/view.hpp"
#include "common/mpi/exchange.hpp"
#include "worker/context.hpp"
#include "worker/life/courier.hpp"

namespace tessarun::worker {

/// One rank's part of a Life board, and a way to advance it. Construction, advance(), gather(),
/// scatter() and destruction are collective.
class Engine {
 public:
  enum class Pause : std::uint8_t { none, asked, signal, memory_limit };

  struct Goal {
    std::uint64_t generations = 0;
    // The populations to count, by the generations from now. With 0 there are none.
    std::uint64_t first_counted = 0;
    std::uint64_t count_every = 1;

    /// How many are counted up to and with this generation.
    [[nodiscard]] std::uint64_t counts_by(std::uint64_t generation) const {
      if (first_counted == 0 || generation < first_counted) return 0;
      return (generation - first_counted) / count_every + 1;
    }
    [[nodiscard]] bool counts(std::uint64_t generation) const {
      return counts_by(generation) > counts_by(generation - 1);
    }
    /// What is left after these generations.
    [[nodiscard]] Goal after(std::uint64_t done) const {
      return {generations - done,
              first_counted == 0 ? 0 : first_counted + counts_by(done) * count_every - done,
              count_every};
    }

    void serialize(auto& archive, unsigned /*version*/) {
      archive& generations& first_counted& count_every;
    }
  };

  struct Advance {
    std::uint64_t generations = 0;
    Pause pause = Pause::none;  ///< Why there were no more.
  };

  struct Figures {
    // Of all the engines so far.
    double compute_seconds = 0;
    double wait_seconds = 0;
    double cell_updates = 0;     ///< The cells that had memory, times the generations.
    double skipped_updates = 0;  ///< Those of them that did not have to be computed.
    std::uint64_t blocks = 0;
    // Of this one.
    int depth = 0;
    int block_columns = 1;
    int block_rows = 1;
    double tiles = 0;
    double awake_tiles = 0;

    void serialize(auto& archive, unsigned /*version*/) {
      archive& compute_seconds& wait_seconds& cell_updates& skipped_updates& blocks;
      archive& depth& block_columns& block_rows& tiles& awake_tiles;
    }
  };

  /// The live cells in each pixel of some lines of a View.
  struct Samples {
    life::Coord first_line = 0;
    std::vector<double> counts;

    void serialize(auto& archive, unsigned /*version*/) { archive& first_line& counts; }
  };

  /// Told the generations that are done, some times a second. Returning false brings a pause soon.
  using Watch = std::function<bool(std::uint64_t)>;

  /// What a rank's engines share, one after the other. Its construction is collective.
  struct Site {
    Site(const Context& its_context, const life::Setup& its_setup);

    const Context& context;
    life::Setup setup;
    std::unique_ptr<Threads> threads;
    Courier courier;
    Figures figures;
    /// However short its time limit, a run gets somewhere: no pause is granted until this is so.
    bool has_advanced = false;
  };

  explicit Engine(Site& site) : site_(site) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// The same on every rank. `watch` may be empty. Work may be left half done, for the next call to
  /// continue; the cells are meanwhile those from before it.
  virtual Advance advance(const Goal& goal, const Watch& watch) = 0;
  /// This rank's part of those that the last advance() counted.
  [[nodiscard]] const std::vector<std::uint64_t>& populations() const { return populations_; }

  /// Where a rank's cells may lie.
  [[nodiscard]] virtual life::Box box_of(int rank) const = 0;

  /// Adds what lies in this rank's box.
  virtual void add(std::string_view batch) = 0;
  /// Adds this rank's part of a soup, if it can do that alone. The answer is the same on every
  /// rank.
  [[nodiscard]] virtual bool add_own_part(const life::Soup& /*soup*/) { return false; }
  /// Clears all that lies outside. Its left edge must be that of the grid, unless this is `hash`.
  virtual void clip(const life::Box& box) = 0;

  /// A batch of this rank's cells in `box`, and perhaps of others in the same bytes.
  [[nodiscard]] virtual Bytes copy(const life::Box& box) = 0;
  [[nodiscard]] virtual life::CellSummary summary(life::Detail detail) = 0;
  [[nodiscard]] virtual Samples sample(const life::View& view) = 0;
  /// Those of the bands of this height, from the top of `rows`, that have live cells here.
  [[nodiscard]] virtual std::vector<life::Coord> live_bands(life::Range rows,
                                                            life::Coord height) = 0;
  [[nodiscard]] virtual Figures figures() const { return site_.figures; }

  /// Adds the batches that each rank has, which lie in its box among the `givers`.
  void scatter(const Courier::BoxOf& givers, std::span<const Bytes> batches);
  /// The cells of this rank's box among the `takers`.
  [[nodiscard]] std::vector<Bytes> gather(const Courier::BoxOf& takers);

  [[nodiscard]] const mpi::World& world() const { return site_.context.world; }
  [[nodiscard]] const life::Setup& setup() const { return site_.setup; }
  [[nodiscard]] Threads& threads() const { return *site_.threads; }

 protected:
  /// Calls `work(job, thread)` on the threads, and books the time as computing.
  void compute(int jobs, const std::function<void(int, int)>& work);
  void wait_for(mpi::Exchange& exchange);

  [[nodiscard]] Site& site() const { return site_; }
  [[nodiscard]] std::vector<std::uint64_t>& counts() { return populations_; }

 private:
  Site& site_;
  std::vector<std::uint64_t> populations_;
};

/// Thrown when cells are added that the memory limit has no room for.
struct CellsDoNotFit : std::runtime_error {
  CellsDoNotFit()
      : std::runtime_error(
            "the pattern does not fit the memory; use more nodes, or see --max-memory") {}
};

}  // namespace tessarun::worker

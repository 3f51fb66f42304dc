#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "common/life/setup.hpp"
#include "common/mpi/exchange.hpp"
#include "common/mpi/mailbox.hpp"
#include "worker/context.hpp"
#include "worker/life/threads.hpp"

namespace tessarun::worker {

/// One rank's strip of a Life board, and the halo exchange that advances it.
/// Construction, advance() and destruction are collective.
class Shard {
 public:
  enum class Pause : std::uint8_t { none, asked, signal, memory_limit };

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

  /// Told the generations done before each run of time blocks. Returning false makes it the last.
  using Watch = std::function<bool(std::uint64_t)>;

  Shard(const Context& context, const life::Setup& setup, const life::Box& frame);

  /// The same on every rank. `watch` may be empty.
  Advance advance(std::uint64_t generations, const Watch& watch);

  /// Adds the pieces that lie in this rank's rows.
  void add(std::string_view batch);

  /// Those of `rows` that are this rank's, as one batch.
  [[nodiscard]] Bytes copy(life::Range rows) const;

  [[nodiscard]] const life::Box& frame() const { return frame_; }
  [[nodiscard]] life::Range rows() const { return setup_.rows_of(context_.world.rank(), frame_); }
  /// Requires rows().
  [[nodiscard]] life::Strip& strip() const { return *strip_; }
  [[nodiscard]] Threads& threads() const { return *threads_; }
  [[nodiscard]] Figures figures() const;

 private:
  void take_frame(const life::Box& frame);
  /// Moves to the next frame, if one is needed. Returns false if it would not fit the memory.
  [[nodiscard]] bool make_room();
  void move_to(const life::Box& frame);
  void run_block(int generations);
  /// The rank that owns the rows just above or below this one's, if any.
  [[nodiscard]] std::optional<int> neighbour(int direction) const;
  void start_halo_exchange(int generations);
  void compute(int generations, const std::vector<life::Range>& rows);
  void wait_for(mpi::Exchange& exchange);

  const Context& context_;
  life::Setup setup_;
  life::Box frame_;
  std::optional<life::Box> next_frame_;  ///< Needed before another block.
  std::unique_ptr<life::Strip> strip_;
  std::unique_ptr<Threads> threads_;
  mpi::Exchange halos_;
  mpi::Exchange tally_;
  mpi::Mailbox mailbox_;
  Figures figures_;
};

}  // namespace tessarun::worker

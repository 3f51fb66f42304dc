#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <span>
#include <vector>

#include "common/life/partition.hpp"
#include "common/life/pieces.hpp"
#include "common/life/rule.hpp"
#include "common/system/isa.hpp"

namespace tessarun::life {

/// Work is divided at multiples of this many rows from a strip's top.
inline constexpr Coord slab_rows = 16;

struct StripSpec {
  RulePair rules;  ///< The first is for the strip's first generation.
  Grid grid;
  Box box;        ///< The strip's own cells. Not empty.
  int depth = 1;  ///< The rows of each halo.
  int threads = 1;
  /// It is a block of rows that go on in other ranks' strips, and 64 cells wide at least.
  bool has_side_halos = false;
};

enum class Side : std::uint8_t { left, right };

/// The generations of a time block whose live cells are counted. Bit 0 is its first new one.
using Counted = std::bitset<max_depth>;
using Populations = std::array<std::uint64_t, max_depth>;

/// Consecutive rows of a board, double-buffered, between two halos. A kernel implements it.
///
/// A time block is: fill the halos; plan() and compute() every row, in any passes; finish().
class Strip {
 public:
  virtual ~Strip() = default;

  /// Brings the piece's cells to life. Threads may do so in different slabs at once.
  virtual void add(const RowPiece& piece) = 0;

  /// A piece that holds all of the row's live cells, and starts a whole number of 64-cell words
  /// from the left edge. It may point into `scratch`.
  [[nodiscard]] virtual RowPiece row(Coord y, std::vector<std::uint8_t>& scratch) const = 0;

  /// Holds all live cells, and perhaps a margin of dead ones.
  [[nodiscard]] virtual Box live_box() const = 0;

  /// Own rows or halo rows as the kernel stores them. A halo that is never filled is dead.
  [[nodiscard]] virtual std::span<std::uint8_t> stored_rows(Range rows) = 0;

  // With side halos, and for own rows or halo rows: a word of 64 cells for each row.
  /// Copies the outermost ones.
  virtual void read_edge(Side /*side*/, Range /*rows*/, std::span<std::uint64_t> /*words*/) const {}
  /// Those just beyond.
  [[nodiscard]] virtual std::span<std::uint64_t> side_halo(Side /*side*/, Range /*rows*/) {
    return {};
  }

  /// Prepares to take these ascending ranges of whole slabs through `generations`, at most the
  /// depth. Only rows within that distance of an end need the halo there. Returns the job count.
  virtual int plan(int generations, const std::vector<Range>& rows, Counted counted) = 0;

  /// Threads, numbered from 0, may compute different jobs at once.
  virtual void compute(int job, int thread) = 0;

  /// Returns the populations of the counted generations. Until then the cells are those from
  /// before.
  virtual Populations finish() = 0;
  /// Drops a time block that is under way.
  virtual void abandon() {}

  /// Of those planned so far, the ones that were left out because they lie in empty space.
  [[nodiscard]] virtual double skipped_updates() const { return 0; }
};

/// A byte a cell, and one generation at a time: the depth must be 1. It has no side halos.
[[nodiscard]] std::unique_ptr<Strip> make_reference_strip(const StripSpec& spec);

[[nodiscard]] std::unique_ptr<Strip> make_tuned_strip(const StripSpec& spec, Isa isa);

/// The depth, up to `spec.depth`, at which the tuned kernel should be fastest on a full strip.
[[nodiscard]] int best_depth(const StripSpec& spec, Isa isa, bool has_remote_halos);

}  // namespace tessarun::life

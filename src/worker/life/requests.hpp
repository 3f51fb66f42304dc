#pragma once

// Rank 0 runs a Life board by broadcasting requests. Every rank, rank 0 too, applies each to its
// own shard, and rank 0 gathers the answers.

#include "common/life/cell_summary.hpp"
#include "common/life/view.hpp"
#include "worker/life/cell_files.hpp"

namespace tessarun::worker {

/// The first broadcast.
struct BoardPlan {
  life::Setup setup;
  life::Box frame;

  void serialize(auto& archive, unsigned /*version*/) { archive& setup& frame; }
};

/// The first byte of a request. The rest is its argument.
enum class Request : char {
  close,       ///< No answer.
  advance,     ///< A Shard::Goal; no answer.
  fill,        ///< A Soup; an empty answer.
  add,         ///< A batch of pieces; no answer.
  read,        ///< A CellInput; an empty answer.
  write,       ///< A CellOutput; see write_cells().
  counts,      ///< Shard::populations().
  summary,     ///< A CellSummary.
  population,  ///< A CellSummary of the population alone, which is quicker.
  sample,      ///< A View; Samples.
  figures,     ///< Shard::Figures.
};

/// The live cells in each pixel of some lines of a View.
struct Samples {
  life::Coord first_line = 0;
  std::vector<double> counts;

  void serialize(auto& archive, unsigned /*version*/) { archive& first_line& counts; }
};

/// Collective. For any request but `close`, `advance` and `write`. On rank 0, the answers by rank.
std::vector<Bytes> answer(const mpi::World& world, Shard& shard, Request request, Bytes argument);

/// What the other ranks run while rank 0 has a master::LifeBoard.
void serve_life(const Context& context);

}  // namespace tessarun::worker

#pragma once

// Rank 0 runs a Life board by broadcasting requests. Every rank, rank 0 too, applies each to its
// own engine, and rank 0 gathers the answers.

#include "worker/life/cell_files.hpp"
#include "worker/life/engines.hpp"

namespace tessarun::worker {

/// The first broadcast.
struct BoardPlan {
  life::Setup setup;
  EnginePlan first;

  void serialize(auto& archive, unsigned /*version*/) { archive& setup& first; }
};

/// The first byte of a request. The rest is its argument.
enum class Request : char {
  // These have no answer.
  close,
  advance,  ///< An Engine::Goal.
  write,    ///< A CellOutput; see write_cells().
  add,      ///< A batch of pieces.
  clip,     ///< A Box.
  // The rest have one.
  change,   ///< An EnginePlan; it is empty, and comes when the rank is ready.
  fill,     ///< A Soup; likewise.
  read,     ///< A CellInput; likewise.
  figures,  ///< Engine::Figures.
  counts,   ///< Engine::populations().
  summary,  ///< A Detail; a CellSummary.
  sample,   ///< A View; Engine::Samples.
  copy,     ///< Boxes; a batch.
  digests,  ///< Boxes; a hash of the cells in each.
};

[[nodiscard]] constexpr bool has_answer(Request request) { return request >= Request::change; }

/// This rank's answer, to any request from `add` on. It is collective where the engine is.
Bytes answer(Engines& engines, Request request, Bytes argument);

/// What the other ranks run while rank 0 has a master::LifeBoard.
void serve_life(const Context& context);

}  // namespace tessarun::worker

#pragma once

#include "common/life/sparse/stamps.hpp"
#include "worker/life/engine.hpp"

namespace tessarun::worker {

/// An engine that lists its cells as stamps. It knows nothing of joined edges; see life::Seams.
class SparseEngine : public Engine {
 public:
  using Engine::Engine;

  [[nodiscard]] Bytes copy(const life::Box& box) override;
  [[nodiscard]] std::vector<life::Coord> live_bands(life::Range rows, life::Coord height) override;

 protected:
  /// Those of this rank that may have cells in `box`.
  [[nodiscard]] virtual life::Stamps stamps_in(const life::Box& box) = 0;
};

}  // namespace tessarun::worker

#pragma once

#include <functional>
#include <span>

#include "common/radiosity/mesh/element_tree.hpp"
#include "common/system/threads.hpp"

namespace tessarun::radiosity {

/// A leaf of the first pass. It has links, and stands for all that it has been split into since.
struct Gatherer {
  Rgb reflectance;  ///< Over the links.
  float importance = 0;
};

/// What one pass has done to a gatherer's light.
struct Impulse {
  Rgb reflected;
  Rgb change;      ///< How much of that the pass's rays have not seen.
  float dark = 0;  ///< Light well below this need not converge. Positive.
};

/// Carries a change of light through all further bounces. Several ranks can share that, each with
/// whole chunks of the gatherers; the result is the same however it is shared.
struct Bounces {
  struct Goal {
    double unshot = 0;  ///< As a share of each surface's own light.
    int most_steps = 0;
  };

  struct Result {
    bool has_met_goal = false;
    double share_gained = 0;  ///< In the mean over all surfaces, where noise cancels.
  };

  /// `records` has one of `record_bytes` for each chunk. Gives the other ranks this one's, and
  /// fills in theirs.
  using Pool = std::function<void(std::span<std::uint8_t> records, std::size_t record_bytes)>;

  // Of the whole mesh, as it was in the first pass.
  ElementId linked_elements = 0;
  std::span<const ElementId> elements;  ///< By gatherer.
  std::span<const Branch> branches;

  // Of this rank's gatherers.
  std::size_t first_chunk = 0;
  std::span<const Gatherer> gatherers;
  std::span<const Links> links;
  std::span<const Impulse> impulses;

  Goal goal;

  /// Sets `gains` to the irradiance that this rank's gatherers gain. A lone rank needs no `pool`.
  /// `await` is called once the working memory is ready; the lists need hold only their sizes until
  /// it returns.
  Result follow(std::span<Rgb> gains, Threads& threads, const Pool& pool = {},
                const std::function<void()>& await = {}) const;
};

}  // namespace tessarun::radiosity

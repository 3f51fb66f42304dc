#pragma once

// Ranks 1 and up follow a pass's bounces while rank 0 refines the mesh. Each member keeps the links
// of its gatherers. Rank 0 calls an interlude with a BounceOrder, and then sends each member, under
// these tags, what it lacks of its Bounces.

#include "common/radiosity/bounces.hpp"
#include "worker/context.hpp"

namespace tessarun::worker {

enum class BounceTag : std::uint8_t {
  elements,
  branches,
  gatherers,
  links,
  impulses,
  pool,
  gains,
  report
};

struct BounceOrder {
  int members = 0;
  radiosity::ElementId linked_elements = 0;
  std::size_t gatherers = 0;
  std::size_t branches = 0;
  radiosity::Bounces::Goal goal;

  /// A member's chunks end where the next one's begin.
  [[nodiscard]] std::size_t first_chunk_of(int rank) const {
    return Threads::chunks_in(gatherers) * (rank - 1) / members;
  }
  [[nodiscard]] std::size_t first_gatherer_of(int rank) const {
    return std::min(first_chunk_of(rank) * Threads::chunk_size, gatherers);
  }
  [[nodiscard]] std::size_t gatherers_of(int rank) const {
    return first_gatherer_of(rank + 1) - first_gatherer_of(rank);
  }
  template <class Item>
  [[nodiscard]] std::span<Item> part_of(int rank, std::span<Item> by_gatherer) const {
    return by_gatherer.subspan(first_gatherer_of(rank), gatherers_of(rank));
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, members, linked_elements, gatherers, branches, goal);
  }
};

/// A member's answer, besides its gains.
struct BounceReport {
  radiosity::Bounces::Result result;
  std::uint64_t bytes_pooled = 0;
};

/// What the other ranks run during `radiosity solve`. Collective.
void serve_radiosity(const Context& context);

}  // namespace tessarun::worker

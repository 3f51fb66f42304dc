#pragma once

#include <memory>

#include "common/life/census/ash.hpp"
#include "common/life/census/ensemble.hpp"
#include "common/life/census/tally.hpp"
#include "common/system/isa.hpp"

namespace tessarun::life::census {

/// Runs soups of an ensemble until their fates are known. A fate depends on nothing but its soup.
class Incubator {
 public:
  virtual ~Incubator() = default;

  [[nodiscard]] virtual bool has_room() const = 0;
  virtual void start(std::uint64_t soup) = 0;
  /// Takes them a little further, and adds to `fates`. Returns the work, in steps of a tile.
  virtual std::uint64_t step(Separator& separator, std::vector<Fate>& fates) = 0;
};

// The ensemble must outlive these.
[[nodiscard]] std::unique_ptr<Incubator> make_plane_incubator(const Ensemble& ensemble, Isa isa);
[[nodiscard]] std::unique_ptr<Incubator> make_board_incubator(const Ensemble& ensemble, Isa isa);

}  // namespace tessarun::life::census

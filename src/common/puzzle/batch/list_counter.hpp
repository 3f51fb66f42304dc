#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/puzzle/batch/catalogue.hpp"
#include "common/puzzle/batch/list_layout.hpp"
#include "common/puzzle/batch/pools.hpp"
#include "common/system/isa.hpp"

namespace tessarun::puzzle::batch {

/// Does BatchCounter's work with the states of list_layout.hpp.
class ListCounter {
 public:
  ListCounter(const Catalogue& catalogue, Isa isa);

  /// `path` must end in a position with no two like pieces left.
  [[nodiscard]] Tally count(std::span<const Position> path, std::uint64_t node_limit);

 private:
  /// The candidates of one of the catalogue's fit groups.
  struct Lists {
    std::vector<Catalogue::Turn> turns;  ///< By key.
    std::vector<Candidate> candidates;
    std::vector<CandidateRange> ranges;
  };

  void list_for(const Position& position, int depth);
  [[nodiscard]] ListPool pool_at(std::size_t depth) const;
  [[nodiscard]] int start_from(const Position& position, int depth) const;

  const Catalogue& catalogue_;
  std::vector<Lists> lists_;
  std::vector<CandidateRange> no_ranges_;
  std::optional<Position> listed_;  ///< The lists hold only the pieces that it has left.
  std::vector<ListLevel> levels_;
  std::vector<ListStep> steps_;
  std::size_t trials_per_pool_ = 0;
  std::unique_ptr<ListState[]> states_;
  std::unique_ptr<Trial[]> trials_;
};

}  // namespace tessarun::puzzle::batch

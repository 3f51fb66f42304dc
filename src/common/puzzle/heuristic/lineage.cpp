#include "common/puzzle/heuristic/lineage.hpp"

#include <utility>

namespace tessarun::puzzle::heuristic {
namespace {

constexpr std::size_t generations_between_drops = 8;

}  // namespace

void Lineage::add(std::vector<Link> generation) {
  generations_.push_back(std::move(generation));
  if (generations_.size() % generations_between_drops == 0) drop_dead_lines();
}

void Lineage::drop_dead_lines() {
  std::vector<std::uint32_t> places;
  for (std::size_t depth = generations_.size() - 1; depth > 0; --depth) {
    std::vector<Link>& parents = generations_[depth - 1];
    places.assign(parents.size(), 0);
    for (const Link link : generations_[depth]) places[link.parent] = 1;
    std::uint32_t kept = 0;
    for (std::size_t parent = 0; parent < parents.size(); ++parent) {
      parents[kept] = parents[parent];
      kept += std::exchange(places[parent], kept);
    }
    parents.resize(kept);
    parents.shrink_to_fit();
    for (Link& link : generations_[depth]) link.parent = places[link.parent] % widest_beam;
  }
}

std::vector<Move> Lineage::path_to(std::size_t board) const {
  std::vector<Move> path(generations_.size());
  for (std::size_t depth = path.size(); depth-- > 0; board = generations_[depth][board].parent)
    path[depth] = generations_[depth][board].move;
  return path;
}

}  // namespace tessarun::puzzle::heuristic

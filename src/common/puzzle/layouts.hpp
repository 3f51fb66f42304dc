// What the puzzle's checkpoints hold of each type. These are frozen; see store/layout.hpp.
#pragma once

#include "common/puzzle/heuristic/search.hpp"
#include "common/puzzle/kernel.hpp"
#include "common/store/layout.hpp"

namespace tessarun {

template <>
struct StoredLayout<puzzle::Size> : Fields<&puzzle::Size::width, &puzzle::Size::height> {};
template <>
struct StoredLayout<puzzle::Puzzle> : Fields<&puzzle::Puzzle::size, &puzzle::Puzzle::pieces> {};
template <>
struct StoredLayout<puzzle::Placement>
    : Fields<&puzzle::Placement::piece, &puzzle::Placement::turns> {};
template <>
struct StoredLayout<puzzle::Hint> : Fields<&puzzle::Hint::cell, &puzzle::Hint::placement> {};
template <>
struct StoredLayout<puzzle::Tree> : Fields<&puzzle::Tree::size, &puzzle::Tree::order,
                                           &puzzle::Tree::subtree_nodes, &puzzle::Tree::turns> {
  static constexpr int class_version = 1;
};
template <>
struct StoredLayout<puzzle::Plan>
    : Fields<&puzzle::Plan::puzzle, &puzzle::Plan::method, &puzzle::Plan::anchor,
             &puzzle::Plan::trees, &puzzle::Plan::hints> {
  static constexpr int class_version = 1;
};
template <>
struct StoredLayout<puzzle::Problem>
    : Fields<&puzzle::Problem::plan, &puzzle::Problem::solutions_to_keep> {};
template <>
struct StoredLayout<puzzle::Solution> : Fields<&puzzle::Solution::bytes_> {};
template <>
struct StoredLayout<puzzle::Findings>
    : Fields<&puzzle::Findings::nodes, &puzzle::Findings::pictures, &puzzle::Findings::listed,
             &puzzle::Findings::keep> {};
template <>
struct StoredLayout<puzzle::Branch> : Fields<&puzzle::Branch::depth, &puzzle::Branch::placement> {};
template <>
struct StoredLayout<puzzle::Task>
    : Fields<&puzzle::Task::tree, &puzzle::Task::path, &puzzle::Task::branches> {};
template <>
struct StoredLayout<puzzle::Board::Tile>
    : Fields<&puzzle::Board::Tile::number, &puzzle::Board::Tile::sides> {};
template <>
struct StoredLayout<puzzle::Board> : Fields<&puzzle::Board::size, &puzzle::Board::tiles> {};
template <>
struct StoredLayout<puzzle::heuristic::HeuristicSearch::Result>
    : Fields<&puzzle::heuristic::HeuristicSearch::Result::score,
             &puzzle::heuristic::HeuristicSearch::Result::best,
             &puzzle::heuristic::HeuristicSearch::Result::nodes,
             &puzzle::heuristic::HeuristicSearch::Result::attempts> {};

}  // namespace tessarun

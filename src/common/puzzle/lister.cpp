// Turns the pictures that a search finds into solutions that do not depend on the search.
//
// A picture may stand for more solutions than any disk holds, so it is kept as the smallest of
// them. Identical corners are the exception: they decide which way up a solution is smallest, so
// each of their arrangements is kept separately. The rest are generated on demand: each kept
// solution starts an ascending run of permutations of its identical pieces, which a heap merges.

#include "common/puzzle/lister.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace tessarun::puzzle {
namespace {

/// The board of `size` after a clockwise quarter turn.
Solution turned_board(const Solution& solution, Size size) {
  Solution result(size.cells());
  for (int cell = 0; cell < size.cells(); ++cell)
    result.set(size.cell_after_turn(cell), solution.piece(cell),
               turned(solution.sides(cell, size), 1));
  return result;
}

}  // namespace

Lister::Lister(const Plan& plan) : plan_(plan), inventory_(plan) {
  for (int piece = 0; piece < plan.puzzle.size.cells(); ++piece) {
    is_corner_.push_back(plan.hints.empty() && plan.puzzle.is_corner(piece));
  }
}

void Lister::list(const Task& task, Findings& findings) const {
  const Tree& tree = plan_.trees[task.tree];
  Solution picture(tree.size.cells());
  for (int depth = 0; depth < tree.size.cells(); ++depth) {
    const auto [piece, turns] = task.path[depth];
    picture.set(tree.order[depth], piece, turned(plan_.puzzle.pieces[piece], turns));
  }
  number_copies(picture, true);
  do {
    Solution solution = standard_form(picture, tree);
    number_copies(solution, false);
    findings.list(std::move(solution));
  } while (next_arrangement(picture, true));
}

// The lowest corner piece that can be at the top left decides, since that cell is read first.
Solution Lister::standard_form(Solution solution, const Tree& tree) const {
  Size size = tree.size;
  const int last = size.cells() - 1;
  const std::array<int, 4> top_left_after{0, last - size.width + 1, last, size.width - 1};
  int best_turns = -1;
  for (int turns = 0; turns < 4; ++turns) {
    if ((turns % 2 == 0 ? size : size.transposed()) != plan_.puzzle.size) continue;
    if (best_turns < 0 ||
        solution.piece(top_left_after[turns]) < solution.piece(top_left_after[best_turns])) {
      best_turns = turns;
    }
  }
  if (!plan_.hints.empty()) best_turns = (4 - tree.turns) & 3;
  for (; best_turns > 0; --best_turns, size = size.transposed()) {
    solution = turned_board(solution, size);
  }
  return solution;
}

void Lister::number_copies(Solution& solution, bool corners) const {
  std::array<std::uint8_t, max_cells> copies_used{};
  for (int cell = 0; cell < solution.cells(); ++cell) {
    if (is_corner_[solution.piece(cell)] && !corners) continue;
    const int kind = inventory_.kind_of(solution.piece(cell));
    solution.set_piece(cell, inventory_.kinds()[kind].pieces[copies_used[kind]++]);
  }
}

// As std::next_permutation, except that a piece only trades places with its copies.
bool Lister::next_arrangement(Solution& solution, bool corners) const {
  std::array<bool, max_cells> lies_later{};
  const auto first_later_copy = [&](int piece, int above) {
    for (const int copy : inventory_.kinds()[inventory_.kind_of(piece)].pieces) {
      if (copy > above && lies_later[copy]) return copy;
    }
    return -1;
  };
  for (int cell = solution.cells() - 1; cell >= 0; --cell) {
    const int piece = solution.piece(cell);
    if (is_corner_[piece] != corners) continue;
    lies_later[piece] = true;
    if (first_later_copy(piece, piece) < 0) continue;

    for (int later = cell; later < solution.cells(); ++later) {
      if (is_corner_[solution.piece(later)] != corners) continue;
      const int copy = first_later_copy(solution.piece(later), later == cell ? piece : -1);
      lies_later[copy] = false;
      solution.set_piece(later, copy);
    }
    return true;
  }
  return false;
}

std::uint64_t Lister::expand(std::vector<Solution> listed, std::uint64_t count,
                             const std::function<bool(const Solution&)>& visit) const {
  std::uint64_t lookalikes = 1;
  for (const std::uint64_t factor : inventory_.symmetry_factors()) {
    lookalikes = lookalikes > count / factor ? count : lookalikes * factor;
  }
  std::uint64_t visited = 0;
  std::ranges::make_heap(listed, std::greater{});
  while (!listed.empty() && visited < count) {
    std::ranges::pop_heap(listed, std::greater{});
    for (std::uint64_t copy = 0; copy < lookalikes && visited < count; ++copy, ++visited) {
      if (!visit(listed.back())) return visited;
    }
    if (next_arrangement(listed.back(), false)) {
      std::ranges::push_heap(listed, std::greater{});
    } else {
      listed.pop_back();
    }
  }
  return visited;
}

}  // namespace tessarun::puzzle

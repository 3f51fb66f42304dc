// Life boards over the test's ranks, and random cases for them.
#pragma once

#include "common/math/random.hpp"
#include "master/life/course.hpp"
#include "support/naive_life.hpp"

namespace tessarun::test {

[[nodiscard]] life::Setup setup_of(const life::Rule& rule, const life::Grid& grid);

/// Runs `use` on rank 0 while the other ranks serve.
void with_board(const life::Setup& setup, const worker::EnginePlan& plan,
                const std::function<void(master::LifeBoard&)>& use);

void put(const Cells& cells, master::LifeBoard& board);

/// By way of an RLE file in bands of this many cells.
[[nodiscard]] Cells cells_of(master::LifeBoard& board, life::Coord band_cells = 1 << 20);

/// Dense all over, or in a few blots that often touch the edges.
[[nodiscard]] Cells random_cells(const life::Box& box, KeyedRandom& random);

/// Conway's, totalistic on any neighbourhood, or any table; with B0 or without.
[[nodiscard]] life::Rule random_rule(KeyedRandom& random);

}  // namespace tessarun::test

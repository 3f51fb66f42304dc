// Finds a small circuit for a rule.
//
// A rule that counts its eight neighbours gets full adders: each row's three cells are summed once,
// three such sums give the four bits of a block's population, and truth tables look those up. Any
// other becomes a binary decision diagram (Bryant, 1986), in the best order of the nine cells that
// a short climb finds.

#include <algorithm>
#include <numeric>
#include <optional>

#include "common/life/circuit/netlist.hpp"
#include "common/life/tuned/conway_circuits.hpp"

namespace tessarun::life::circuit {
namespace {

/// These let the fixed circuits lay gates instead of computing.
struct BinaryWires {
  using Vector = Wire;
};

struct TernaryWires {
  using Vector = Wire;

  template <int Table>
  static Wire ternary(Wire a, Wire b, Wire c) {
    return logic(Table, a, b, c);
  }
};

constexpr unsigned a_selects_b_or_c = 0xca;

template <class Wires>
auto row_sum(Netlist& netlist, int row) {
  const Wire centre = netlist.cell(row, 0);
  const Wire west = netlist.cell(row, -1);
  return tuned::Logic<Wires>::add(centre, west, netlist.cell(row, 1));
}

Wire ternary_conway(Netlist& netlist, int row) {
  const auto above = row_sum<TernaryWires>(netlist, row - 1);
  const Wire west = netlist.cell(row, -1);
  const auto so_far = tuned::Logic<TernaryWires>::add(above.ones, west, netlist.cell(row, 1));
  const auto below = row_sum<TernaryWires>(netlist, row + 1);
  return tuned::conway_state<TernaryWires>(so_far, above.twos, below, netlist.cell(row, 0));
}

Wire binary_conway(Netlist& netlist, int row) {
  using Conway = tuned::BinaryConway<BinaryWires>;
  const int first = row - row % 2;
  const auto upper = row_sum<BinaryWires>(netlist, first);
  const auto pair = Conway::pair_of(upper, row_sum<BinaryWires>(netlist, first + 1));
  const auto third = row_sum<BinaryWires>(netlist, row == first ? row - 1 : row + 1);
  return Conway::next_state(pair, third, netlist.cell(row, 0));
}

/// Bit 3 is the cell, and the others are the low bits of its block's population.
using CountBits = std::array<Wire, 4>;

/// Two functions of three of the bits, which the `pivot` combines.
Wire looked_up(unsigned table, const CountBits& bits, int pivot) {
  std::array<unsigned, 2> halves{};
  for (unsigned row = 0; row < 16; ++row) {
    const unsigned others = row >> (pivot + 1) << pivot | (row & ((1U << pivot) - 1));
    halves[row >> pivot & 1] |= (table >> row & 1) << others;
  }
  const auto half = [&](int side) {
    return logic(halves[side], bits[pivot > 2 ? 2 : 3], bits[pivot > 1 ? 1 : 2],
                 bits[pivot > 0 ? 0 : 1]);
  };
  const Wire if_clear = half(0);
  return logic(a_selects_b_or_c, bits[pivot], half(1), if_clear);
}

template <class Wires>
Wire counting(Netlist& netlist, int row, Totals totals, int pivot) {
  // Two rows share the sum of their own row sums.
  const int first = row - row % 2;
  const auto upper = row_sum<Wires>(netlist, first);
  const auto lower = row_sum<Wires>(netlist, first + 1);
  const auto third = row_sum<Wires>(netlist, row == first ? row - 1 : row + 1);
  const auto low = tuned::Logic<Wires>::add(upper.ones, lower.ones, third.ones);
  const auto high = tuned::Logic<Wires>::add(upper.twos, lower.twos, third.twos);
  const Wire fours = logic(0x78, high.twos, low.twos, high.ones);
  const Wire twos = low.twos ^ high.ones;
  const Wire cell = netlist.cell(row, 0);
  // A live cell counts itself, so low bits of 0 mean seven neighbours.
  const unsigned live_table = (totals.survival << 1 & 0xff) | (totals.survival >> 7 & 1);
  const Wire next =
      looked_up(live_table << 8 | (totals.birth & 0xff), {low.ones, twos, fours, cell}, pivot);
  // Eight neighbours have the low bits of none.
  const unsigned flips = ((totals.birth ^ totals.birth >> 8) & 1) << 4 |
                         ((totals.survival ^ totals.survival >> 8) & 1) << 7;
  const Wire eights = high.twos & ~fours;
  return logic(0x78, next, eights, logic(flips >> 4, {}, cell, low.ones));
}

/// Bits of a block, from the leaves of a diagram to its root.
using CellOrder = std::array<int, 9>;

/// The diagram for the first `free` cells of the order, with the others as in `block`.
Wire decide(Netlist& netlist, int row, const Rule& rule, const CellOrder& order, int free = 9,
            unsigned block = 0) {
  const auto cell = [&](int place) {
    return netlist.cell(row + 1 - order[place] / 3, 1 - order[place] % 3);
  };
  if (free > 3) {
    const Wire if_dead = decide(netlist, row, rule, order, free - 1, block);
    const Wire if_live = decide(netlist, row, rule, order, free - 1, block | 1U << order[free - 1]);
    return logic(a_selects_b_or_c, cell(free - 1), if_live, if_dead);
  }
  unsigned table = 0;
  for (unsigned bits = 0; bits < 8; ++bits) {
    const unsigned rest =
        (bits & 1) << order[0] | (bits >> 1 & 1) << order[1] | bits >> 2 << order[2];
    table |= (rule.next_state(block | rest) ? 1U : 0U) << bits;
  }
  return logic(table, cell(2), cell(1), cell(0));
}

CellOrder best_order(const Rule& rule, Machine machine) {
  const auto size_with = [&](const CellOrder& order) {
    Netlist netlist(machine);
    return netlist.finish({decide(netlist, 0, rule, order)}).gates.size();
  };
  CellOrder best{};
  std::iota(best.begin(), best.end(), 0);
  std::size_t least = size_with(best);
  for (int first = 0; first < 8; ++first) {
    for (int second = std::max(3, first + 1); second < 9; ++second) {
      CellOrder order = best;
      std::swap(order[first], order[second]);
      const std::size_t size = size_with(order);
      if (size < least) std::tie(best, least) = std::pair(order, size);
    }
  }
  return best;
}

Circuit circuit_of(Machine machine, int rows, const auto& next_state) {
  Netlist netlist(machine);
  std::vector<Wire> outputs(rows);
  for (int row = 0; row < rows; ++row) outputs[row] = next_state(netlist, row);
  return netlist.finish(outputs);
}

}  // namespace

Circuit synthesise(const Rule& rule, Machine machine, int rows) {
  if (rule == Rule{})
    return circuit_of(machine, rows, machine.has_ternary ? ternary_conway : binary_conway);
  const std::optional<Totals> totals = rule.totals();
  if (!totals) {
    return circuit_of(machine, rows,
                      [&, order = best_order(rule, machine)](Netlist& netlist, int row) {
                        return decide(netlist, row, rule, order);
                      });
  }
  const auto count = machine.has_ternary ? counting<TernaryWires> : counting<BinaryWires>;
  std::array<Circuit, 4> circuits;
  for (int pivot = 0; pivot < 4; ++pivot) {
    circuits[pivot] = circuit_of(machine, rows, [&](Netlist& netlist, int row) {
      return count(netlist, row, *totals, pivot);
    });
  }
  return std::ranges::min(circuits, {},
                          [](const Circuit& circuit) { return circuit.gates.size(); });
}

}  // namespace tessarun::life::circuit

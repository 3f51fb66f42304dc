#include "common/life/circuit/netlist.hpp"

#include <algorithm>

namespace tessarun::life::circuit {
namespace {

/// The tables that pass on input a, b or c.
constexpr std::array<unsigned, 3> input_tables{0xf0, 0xcc, 0xaa};

/// The table of a gate whose inputs have these tables.
unsigned composed(unsigned table, unsigned a, unsigned b, unsigned c) {
  unsigned result = 0;
  for (unsigned row = 0; row < 8; ++row)
    result |= (table >> (4 * (a >> row & 1) + 2 * (b >> row & 1) + (c >> row & 1)) & 1) << row;
  return result;
}

/// The last gate of the shortest formula for a table, in gates of two inputs.
struct Formula {
  int gates = 99;
  unsigned table = 0;
  unsigned a = 0;
  unsigned b = 0;
};

std::array<Formula, 256> shortest_formulas() {
  constexpr int longest = 5;
  std::array<Formula, 256> formulas;
  for (const unsigned input : input_tables) formulas[input].gates = 0;
  for (int gates = 1; gates <= longest; ++gates) {
    for (unsigned pair = 0; pair < 128 * 128; ++pair) {
      const unsigned a = pair / 128 * 2;
      const unsigned b = pair % 128 * 2;
      if (formulas[a].gates + formulas[b].gates + 1 != gates) continue;
      for (const auto& [table, result] :
           {std::pair{a_and_b, a & b}, {a_or_b, a | b}, {a_xor_b, a ^ b}, {a_not_b, a & ~b}}) {
        if (formulas[result].gates > gates) formulas[result] = {gates, table, a, b};
      }
    }
  }
  return formulas;
}

Wire in_pairs(unsigned table, const std::array<Wire, 3>& inputs) {
  static const std::array<Formula, 256> formulas = shortest_formulas();
  for (std::size_t index = 0; index < 3; ++index) {
    if (table == input_tables[index]) return inputs[index];
  }
  const Formula& last = formulas[table];
  const Wire first = in_pairs(last.a, inputs);
  return logic(last.table, first, in_pairs(last.b, inputs), {});
}

}  // namespace

// The gate is brought to one form: distinct inputs in falling order, all of which matter, with no
// inversions, and an output of 0 when they are all 0.
Wire logic(unsigned table, Wire a, Wire b, Wire c) {
  std::array<Wire, 3> inputs{a, b, c};
  std::ranges::sort(inputs, std::greater{}, &Wire::gate);
  if (inputs[1].gate == inputs[2].gate) inputs[2] = {};
  if (inputs[0].gate == inputs[1].gate) inputs = {inputs[0], inputs[2], {}};
  for (Wire& input : inputs) input.is_inverted = false;
  const auto table_of = [&](Wire wire) {
    const auto index = std::ranges::find(inputs, wire.gate, &Wire::gate) - inputs.begin();
    return (wire.gate == 0 ? 0 : input_tables[index]) ^ (wire.is_inverted ? 0xff : 0);
  };
  table = composed(table, table_of(a), table_of(b), table_of(c));
  for (std::size_t index = 0; index < 3; ++index) {
    std::array<unsigned, 3> held = input_tables;
    held[index] = 0;
    if (inputs[index].gate == 0 || composed(table, held[0], held[1], held[2]) != table) continue;
    inputs[index] = {};
    return logic(table, inputs[0], inputs[1], inputs[2]);
  }
  const bool is_inverted = (table & 1) != 0;
  if (is_inverted) table ^= 0xff;
  Wire output = inputs[0];
  if (inputs[2].gate != 0 && !output.netlist->machine().has_ternary) {
    output = in_pairs(table, inputs);
  } else if (inputs[1].gate != 0) {
    output = output.netlist->add({Gate::Kind::logic,
                                  static_cast<std::uint8_t>(table),
                                  {inputs[0].gate, inputs[1].gate, inputs[2].gate}});
  }
  return is_inverted ? ~output : output;
}

Wire Netlist::cell(int row, int column) {
  if (column == 0 || !machine_.shifts)
    return add({.kind = Gate::Kind::load, .row = row, .column = column});
  return add({.kind = column < 0 ? Gate::Kind::shift_up : Gate::Kind::shift_down,
              .inputs = {cell(row, 0).gate}});
}

Wire Netlist::add(const Gate& gate) {
  const auto [entry, is_new] = numbers_.try_emplace(gate, static_cast<int>(gates_.size()));
  if (is_new) gates_.push_back(gate);
  return {this, entry->second};
}

Circuit Netlist::finish(const std::vector<Wire>& outputs) {
  Circuit circuit{std::vector<Gate>(1), {}};
  for (Wire output : outputs) {
    if (output.gate == 0) output.gate = add({Gate::Kind::zero}).gate;
    if (output.is_inverted)
      output = add({Gate::Kind::logic, a_xor_b, {add({Gate::Kind::ones}).gate, output.gate}});
    circuit.outputs.push_back(output.gate);
  }
  std::vector<int> numbers(gates_.size());
  for (const int output : circuit.outputs) numbers[output] = 1;
  for (std::size_t gate = gates_.size() - 1; gate > 0; --gate) {
    for (const int input : gates_[gate].inputs) numbers[input] |= numbers[gate];
  }
  numbers[0] = 0;
  for (std::size_t gate = 1; gate < gates_.size(); ++gate) {
    if (numbers[gate] == 0) continue;
    numbers[gate] = static_cast<int>(circuit.gates.size());
    for (int& input : circuit.gates.emplace_back(gates_[gate]).inputs) input = numbers[input];
  }
  for (int& output : circuit.outputs) output = numbers[output];
  return circuit;
}

}  // namespace tessarun::life::circuit

#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "common/life/rule.hpp"

namespace tessarun::life::circuit {

/// An operation on vectors, each bit of which is another cell.
struct Gate {
  enum class Kind : std::uint8_t { zero, ones, load, shift_up, shift_down, logic };

  Kind kind = Kind::zero;
  /// Of logic: bit 4a + 2b + c, for the inputs a, b and c. Its bit 0 is never set.
  std::uint8_t table = 0;
  std::array<int, 3> inputs{};  ///< Earlier gates, and then 0 for those that it lacks.
  // Of a load, from the first cell that is computed.
  int row = 0;
  int column = 0;

  auto operator<=>(const Gate&) const = default;
};

// The tables of all gates with two inputs.
inline constexpr std::uint8_t a_and_b = 0xc0;
inline constexpr std::uint8_t a_or_b = 0xfc;
inline constexpr std::uint8_t a_xor_b = 0x3c;
inline constexpr std::uint8_t a_not_b = 0x30;
inline constexpr std::uint8_t b_not_a = 0x0c;

struct Circuit {
  std::vector<Gate> gates;   ///< Gate 0 is a placeholder. All others lead to an output.
  std::vector<int> outputs;  ///< By row.
};

/// What a machine offers a circuit.
struct Machine {
  bool has_ternary = false;  ///< Any logic of three inputs is one operation.
  /// A cell's side neighbours are the adjacent bits of its 64, not other vectors.
  bool shifts = false;
};

/// The next states of `rows` vectors, one below the other, which share what they can.
[[nodiscard]] Circuit synthesise(const Rule& rule, Machine machine, int rows);

class Netlist;

/// A gate's output, or its inverse, which costs nothing. The default is the constant 0.
struct Wire {
  Netlist* netlist = nullptr;
  int gate = 0;
  bool is_inverted = false;
};

/// Any function of three wires, with a table as in Gate.
[[nodiscard]] Wire logic(unsigned table, Wire a, Wire b, Wire c);

inline Wire operator~(Wire a) { return {a.netlist, a.gate, !a.is_inverted}; }
inline Wire operator&(Wire a, Wire b) { return logic(a_and_b, a, b, {}); }
inline Wire operator|(Wire a, Wire b) { return logic(a_or_b, a, b, {}); }
inline Wire operator^(Wire a, Wire b) { return logic(a_xor_b, a, b, {}); }

/// A circuit in the making. It never has the same gate twice.
class Netlist {
 public:
  explicit Netlist(Machine machine) : machine_(machine) {}

  [[nodiscard]] Machine machine() const { return machine_; }
  [[nodiscard]] Wire cell(int row, int column);
  [[nodiscard]] Wire add(const Gate& gate);
  [[nodiscard]] Circuit finish(const std::vector<Wire>& outputs);

 private:
  Machine machine_;
  std::vector<Gate> gates_{1};
  std::map<Gate, int> numbers_;
};

}  // namespace tessarun::life::circuit

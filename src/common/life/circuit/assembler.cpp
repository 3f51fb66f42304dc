// Turns circuits into x86-64 code: a loop for each height of block, from the tallest down.
//
// A block is straight-line code, so registers are given out by Belady's rule: when none is free,
// the value that is needed last makes way, to the stack unless it can be loaded again.

#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "common/life/circuit/sweep.hpp"

namespace tessarun::life::circuit {
namespace {

using Xbyak::util::rbp;
using Xbyak::util::rsp;

// The arguments of a Sweep::Code, as the System V ABI passes them.
const Xbyak::Reg64& rows_left = Xbyak::util::rdx;
const Xbyak::Reg64& next_rows = Xbyak::util::rsi;
const std::array<const Xbyak::Reg64*, 3> column_rows{&Xbyak::util::rcx, &Xbyak::util::rdi,
                                                     &Xbyak::util::r8};

/// The table of the same gate with its first input and another exchanged.
std::uint8_t exchanged(unsigned table, int other) {
  const unsigned both = 4U | 4U >> other;
  unsigned result = 0;
  for (unsigned row = 0; row < 8; ++row)
    result |= (table >> (std::popcount(row & both) == 1 && other > 0 ? row ^ both : row) & 1)
              << row;
  return static_cast<std::uint8_t>(result);
}

class BlockWriter {
 public:
  BlockWriter(Xbyak::CodeGenerator& code, const SweepShape& shape, const Circuit& circuit)
      : code_(code),
        shape_(shape),
        circuit_(circuit),
        is_wide_(shape.isa == Isa::avx512),
        held_(is_wide_ ? 32 : 16),
        values_(circuit.gates.size()) {
    for (auto gate = static_cast<int>(values_.size()) - 1; gate > 0; --gate) {
      for (const int input : circuit.gates[gate].inputs) values_[input].uses.push_back(gate);
    }
  }

  /// Returns the stack slots that it needs.
  int write() {
    for (int gate = 1; gate < std::ssize(values_); ++gate) {
      if (circuit_.gates[gate].kind != Gate::Kind::load) compute(gate);
      for (int row = 0; row < std::ssize(circuit_.outputs); ++row) {
        if (circuit_.outputs[row] == gate)
          code_.vmovups(code_.ptr[next_rows + offset_of(row)], fetch(gate));
      }
    }
    return slots_;
  }

 private:
  static constexpr int nowhere = -1;

  struct Value {
    std::vector<int> uses;  ///< Those to come, the last first.
    int place = nowhere;    ///< Its register.
    int slot = nowhere;
  };

  [[nodiscard]] std::size_t offset_of(int row) const {
    return static_cast<std::size_t>(std::int64_t{row} * shape_.stride_bytes);
  }
  [[nodiscard]] Xbyak::Xmm vector(int place) const {
    return {is_wide_ ? Xbyak::Operand::ZMM : Xbyak::Operand::YMM, place};
  }
  [[nodiscard]] Xbyak::Address home_of(int gate) const {
    const Gate& made = circuit_.gates[gate];
    if (made.kind == Gate::Kind::load)
      return code_.ptr[*column_rows[made.column + 1] + offset_of(made.row)];
    return code_.ptr[rsp + std::size_t{64} * values_[gate].slot];
  }
  [[nodiscard]] int next_use(int gate) const {
    return gate == 0 || values_[gate].uses.empty() ? INT_MAX : values_[gate].uses.back();
  }

  int take_free_slot() {
    for (Value& value : values_) {
      if (value.slot != nowhere && value.uses.empty()) return std::exchange(value.slot, nowhere);
    }
    return slots_++;
  }

  void put(int gate, int place) {
    values_[held_[place]].place = nowhere;
    held_[place] = gate;
    values_[gate].place = place;
  }

  /// The inputs of the gate in hand are needed soonest, so they stay.
  Xbyak::Xmm make_room_for(int gate) {
    const auto victim =
        std::ranges::max_element(held_, {}, [&](int held) { return next_use(held); });
    const auto place = static_cast<int>(victim - held_.begin());
    if (next_use(*victim) != INT_MAX && values_[*victim].slot == nowhere &&
        circuit_.gates[*victim].kind != Gate::Kind::load) {
      values_[*victim].slot = take_free_slot();
      code_.vmovups(home_of(*victim), vector(place));
    }
    put(gate, place);
    return vector(place);
  }

  Xbyak::Xmm fetch(int gate) {
    if (values_[gate].place == nowhere) code_.vmovups(make_room_for(gate), home_of(gate));
    return vector(values_[gate].place);
  }

  void compute(int number) {
    const Gate& gate = circuit_.gates[number];
    std::array<Xbyak::Xmm, 3> inputs;
    int last_used = nowhere;
    for (int index = 0; index < 3 && gate.inputs[index] != 0; ++index) {
      inputs[index] = fetch(gate.inputs[index]);
      if (values_[gate.inputs[index]].uses.size() == 1) last_used = index;
    }
    if (last_used != nowhere) put(number, inputs[last_used].getIdx());
    const Xbyak::Xmm result = last_used != nowhere ? inputs[last_used] : make_room_for(number);
    for (const int input : gate.inputs) values_[input].uses.pop_back();
    if (gate.inputs[2] == 0) return write_simple(gate, result, inputs[0], inputs[1]);
    // The operation overwrites its first input.
    const int first = std::max(last_used, 0);
    std::swap(inputs[0], inputs[first]);
    if (last_used == nowhere) code_.vmovdqa64(result, inputs[0]);
    code_.vpternlogq(result, inputs[1], inputs[2], exchanged(gate.table, first));
  }

  void write_simple(const Gate& gate, const Xbyak::Xmm& result, const Xbyak::Xmm& a,
                    const Xbyak::Xmm& b) {
    if (gate.kind == Gate::Kind::shift_up) return code_.vpaddq(result, a, a);
    if (gate.kind == Gate::Kind::shift_down) return code_.vpsrlq(result, a, 1);
    if (gate.kind == Gate::Kind::ones)
      return is_wide_ ? code_.vpternlogq(result, result, result, 0xff)
                      : code_.vpcmpeqd(result, result, result);
    switch (gate.table) {
      case a_and_b:
        return code_.vandps(result, a, b);
      case a_or_b:
        return code_.vorps(result, a, b);
      case a_xor_b:
        return code_.vxorps(result, a, b);
      case a_not_b:
        return code_.vandnps(result, b, a);
      case b_not_a:
        return code_.vandnps(result, a, b);
      default:
        return code_.vxorps(result, result, result);
    }
  }

  Xbyak::CodeGenerator& code_;
  const SweepShape& shape_;
  const Circuit& circuit_;
  bool is_wide_;
  std::vector<int> held_;  ///< The gate in each register.
  std::vector<Value> values_;
  int slots_ = 0;
};

/// Returns the stack slots that it needs.
int write_loop(Xbyak::CodeGenerator& code, const SweepShape& shape, const Circuit& circuit) {
  const auto rows = static_cast<std::uint32_t>(circuit.outputs.size());
  Xbyak::Label start;
  Xbyak::Label end;
  code.cmp(rows_left, rows);
  code.jl(end, Xbyak::CodeGenerator::T_NEAR);
  code.L(start);
  const int slots = BlockWriter(code, shape, circuit).write();
  for (const Xbyak::Reg64* column : column_rows) code.add(*column, rows * shape.stride_bytes);
  code.add(next_rows, rows * shape.stride_bytes);
  code.sub(rows_left, rows);
  code.cmp(rows_left, rows);
  code.jge(start, Xbyak::CodeGenerator::T_NEAR);
  code.L(end);
  return slots;
}

/// Taller blocks share more, but the code should stay in the cache of decoded instructions.
std::vector<Circuit> blocks_for(const Rule& rule, const SweepShape& shape) {
  const Machine machine{shape.isa == Isa::avx512, shape.shifts};
  std::vector<Circuit> blocks;
  if (rule.totals()) {
    for (const int rows : {shape.usual_rows, 4, 2})
      blocks.push_back(synthesise(rule, machine, rows));
  }
  blocks.push_back(synthesise(rule, machine, 1));
  return blocks;
}

}  // namespace

std::shared_ptr<const void> assemble(const Rule& rule, const SweepShape& shape) {
  constexpr std::size_t most_bytes = 1 << 16;
  const auto code = std::make_shared<Xbyak::CodeGenerator>(most_bytes, Xbyak::DontSetProtectRWE);
  code->push(rbp);
  code->mov(rbp, rsp);
  code->sub(rsp, 1U << 16);  // Rewritten once the slots are known.
  const std::size_t frame_size_at = code->getSize() - 4;
  code->and_(rsp, ~63U);
  int slots = 0;
  for (const Circuit& block : blocks_for(rule, shape))
    slots = std::max(slots, write_loop(*code, shape, block));
  code->rewrite(frame_size_at, std::uint64_t{64} * slots, 4);
  code->leave();
  code->vzeroupper();
  code->ret();
  if (!code->setProtectModeRE(false)) return nullptr;
  return {code, code->getCode()};
}

}  // namespace tessarun::life::circuit

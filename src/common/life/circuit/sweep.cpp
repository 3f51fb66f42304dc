#include "common/life/circuit/sweep.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <span>
#include <utility>

#include "common/life/tuned/conway_circuits.hpp"

namespace tessarun::life::circuit {
namespace {

/// Sixteen bytes, which every 64-bit CPU has registers for.
struct NarrowLanes {
  using Vector = std::uint64_t __attribute__((may_alias, vector_size(16)));
};
using Narrow = NarrowLanes::Vector;

/// The interpreter takes this many rows through each gate at once.
constexpr int rows_at_once = 12;
using Values = std::array<Narrow, rows_at_once>;

void narrow_conway(const std::uint8_t* centre, std::uint8_t* next, std::int64_t rows,
                   const std::uint8_t* /*west*/, const std::uint8_t* /*east*/,
                   const Sweep& /*sweep*/) {
  using Conway = tuned::BinaryConway<NarrowLanes>;
  const auto* const from = reinterpret_cast<const Narrow*>(centre);
  auto* const to = reinterpret_cast<Narrow*>(next);
  const auto sum = [from](std::int64_t row) {
    return tuned::Logic<NarrowLanes>::add(from[row], from[row] << 1, from[row] >> 1);
  };
  auto above = sum(-1);
  auto middle = sum(0);
  for (std::int64_t row = 0; row < rows; row += 2) {
    const auto below = sum(row + 1);
    const auto pair = Conway::pair_of(middle, below);
    to[row] = Conway::next_state(pair, above, from[row]);
    if (row + 1 == rows) break;
    above = below;
    middle = sum(row + 2);
    to[row + 1] = Conway::next_state(pair, middle, from[row + 1]);
  }
}

/// Term 2n + c is the product of the bits of a population n, and of the cell if c is 1.
Sweep::Terms polynomial_of(Totals totals) {
  Sweep::Terms terms{};
  for (unsigned term = 0; term < terms.size(); ++term) {
    std::uint64_t sum = 0;
    for (unsigned part = 0; part <= term; ++part) {
      const unsigned table = part % 2 == 1 ? totals.survival << 1 : totals.birth;
      if ((part & ~term) == 0) sum ^= table >> part / 2 & 1;
    }
    terms[term].fill(0 - sum);
  }
  return terms;
}

void evaluate(const Gate& gate, std::span<const Values> values, Values& result) {
  const auto each = [&](auto operation) {
    const Values& a = values[gate.inputs[0]];
    const Values& b = values[gate.inputs[1]];
#pragma GCC unroll 12
    for (int row = 0; row < rows_at_once; ++row) result[row] = operation(a[row], b[row]);
  };
  if (gate.kind == Gate::Kind::shift_up) return each([](Narrow a, Narrow /*b*/) { return a << 1; });
  if (gate.kind == Gate::Kind::shift_down)
    return each([](Narrow a, Narrow /*b*/) { return a >> 1; });
  switch (gate.table) {
    case a_and_b:
      return each([](Narrow a, Narrow b) { return a & b; });
    case a_or_b:
      return each([](Narrow a, Narrow b) { return a | b; });
    case a_xor_b:
      return each([](Narrow a, Narrow b) { return a ^ b; });
    case a_not_b:
      return each([](Narrow a, Narrow b) { return a & ~b; });
    case b_not_a:
      return each([](Narrow a, Narrow b) { return ~a & b; });
    default:
      result.fill(gate.kind == Gate::Kind::ones ? ~Narrow{} : Narrow{});
  }
}

}  // namespace

// The next state is a polynomial over GF(2) in the cell and the bits of its block's population.
template <bool Shifts>
void Sweep::count_narrow(const std::uint8_t* centre, std::uint8_t* next, std::int64_t rows,
                         const std::uint8_t* west, const std::uint8_t* east, const Sweep& sweep) {
  using Logic = tuned::Logic<NarrowLanes>;
  const std::int64_t stride = sweep.shape_.stride_bytes;
  const auto* const terms = reinterpret_cast<const Narrow*>(sweep.terms_.data());
  const auto load = [stride](const std::uint8_t* column, std::int64_t row) {
    Narrow cells;
    std::memcpy(&cells, column + row * stride, sizeof cells);
    return cells;
  };
  const auto sum = [&](std::int64_t row) {
    const Narrow cells = load(centre, row);
    return Logic::add(cells, Shifts ? cells << 1 : load(west, row),
                      Shifts ? cells >> 1 : load(east, row));
  };
  auto above = sum(-1);
  auto middle = sum(0);
  for (std::int64_t row = 0; row < rows; ++row) {
    const auto below = sum(row + 1);
    const auto low = Logic::add(above.ones, middle.ones, below.ones);
    const auto high = Logic::add(above.twos, middle.twos, below.twos);
    const Narrow cell = load(centre, row);
    const auto pair = [&, ones = low.ones](int first) {
      const Narrow* const four = terms + 4 * first;
      return four[0] ^ (four[1] & cell) ^ (ones & (four[2] ^ (four[3] & cell)));
    };
    const Narrow twos = low.twos ^ high.ones;
    const Narrow carry = low.twos & high.ones;
    const Narrow state = pair(0) ^ (twos & pair(1)) ^
                         ((high.twos ^ carry) & (pair(2) ^ (twos & pair(3)))) ^
                         (high.twos & carry & pair(4));
    std::memcpy(next + row * stride, &state, sizeof state);
    above = std::exchange(middle, below);
  }
}

const Sweep& Sweep::of(const Rule& rule, const SweepShape& shape) {
  static std::mutex mutex;
  static std::map<std::pair<Rule, SweepShape>, Sweep> compiled;
  const std::scoped_lock lock(mutex);
  return compiled.try_emplace({rule, shape}, rule, shape).first->second;
}

Sweep::Sweep(const Rule& rule, const SweepShape& shape) : shape_(shape) {
#ifdef __x86_64__
  if (shape.isa != Isa::portable) machine_code_ = assemble(rule, shape);
#endif
  if (machine_code_) {
    code_ = reinterpret_cast<Code>(const_cast<void*>(machine_code_.get()));
  } else if (rule == Rule{} && shape.shifts && shape.stride_bytes == sizeof(Narrow)) {
    code_ = narrow_conway;
  } else if (const auto totals = rule.totals(); totals && shape.isa == Isa::portable) {
    code_ = shape.shifts ? count_narrow<true> : count_narrow<false>;
    terms_ = polynomial_of(*totals);
  } else {
    circuit_ = synthesise(rule, {.shifts = shape.shifts}, 1);
  }
}

void Sweep::interpret(const std::uint8_t* centre, std::uint8_t* next, std::int64_t rows,
                      const std::uint8_t* west, const std::uint8_t* east, const Sweep& sweep) {
  const std::vector<Gate>& gates = sweep.circuit_.gates;
  const std::int64_t stride = sweep.shape_.stride_bytes;
  const std::array<const std::uint8_t*, 3> columns{west, centre, east};
  thread_local std::vector<Values> kept;
  kept.resize(std::max(kept.size(), gates.size()));
  const std::span<Values> values = kept;
  const auto compute = [&](std::int64_t start, std::int64_t count) {
    for (std::size_t index = 1; index < gates.size(); ++index) {
      const Gate& gate = gates[index];
      if (gate.kind != Gate::Kind::load) evaluate(gate, values, values[index]);
      for (std::int64_t row = 0; gate.kind == Gate::Kind::load && row < count; ++row)
        std::memcpy(&values[index][row],
                    columns[gate.column + 1] + start + (row + gate.row) * stride, sizeof(Narrow));
    }
    for (std::int64_t row = 0; row < count; ++row)
      std::memcpy(next + start + row * stride, &values[sweep.circuit_.outputs[0]][row],
                  sizeof(Narrow));
  };
  for (std::int64_t top = 0; top < rows; top += rows_at_once) {
    for (int byte = 0; byte < vector_bytes(sweep.shape_.isa); byte += sizeof(Narrow))
      compute(top * stride + byte, std::min<std::int64_t>(rows_at_once, rows - top));
  }
}

}  // namespace tessarun::life::circuit

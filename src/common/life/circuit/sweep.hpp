#pragma once

#include <cstdint>
#include <memory>

#include "common/life/circuit/netlist.hpp"
#include "common/system/isa.hpp"

namespace tessarun::life::circuit {

[[nodiscard]] constexpr int vector_bytes(Isa isa) { return 16 << static_cast<int>(isa); }

/// How the vectors of a sweep lie in memory.
struct SweepShape {
  Isa isa = Isa::portable;
  int stride_bytes = 0;  ///< From a row to the next.
  bool shifts = false;   ///< As in Machine.
  int usual_rows = 12;   ///< Multiples of this many are the fastest.

  auto operator<=>(const SweepShape&) const = default;
};

/// One generation of one rule, down a column of vectors. Every engine computes with these.
class Sweep {
 public:
  using Code = void (*)(const std::uint8_t* centre, std::uint8_t* next, std::int64_t rows,
                        const std::uint8_t* west, const std::uint8_t* east, const Sweep& sweep);

  using Terms = std::array<std::array<std::uint64_t, 2>, 20>;

  /// It is compiled once, and lasts as long as the process. For any thread.
  [[nodiscard]] static const Sweep& of(const Rule& rule, const SweepShape& shape);

  Sweep(const Rule& rule, const SweepShape& shape);

  /// Also reads the rows before and after. A sweep that shifts needs no `west` or `east`.
  void operator()(const void* centre, void* next, int rows, const std::uint8_t* west = nullptr,
                  const std::uint8_t* east = nullptr) const {
    code_(static_cast<const std::uint8_t*>(centre), static_cast<std::uint8_t*>(next), rows, west,
          east, *this);
  }

 private:
  static void interpret(const std::uint8_t* centre, std::uint8_t* next, std::int64_t rows,
                        const std::uint8_t* west, const std::uint8_t* east, const Sweep& sweep);
  template <bool Shifts>
  static void count_narrow(const std::uint8_t* centre, std::uint8_t* next, std::int64_t rows,
                           const std::uint8_t* west, const std::uint8_t* east, const Sweep& sweep);

  alignas(16) Terms terms_{};  ///< For count_narrow().
  SweepShape shape_;
  Circuit circuit_;  ///< Of one row, if it is interpreted.
  std::shared_ptr<const void> machine_code_;
  Code code_ = interpret;
};

/// For even and odd generations.
using SweepPair = std::array<const Sweep*, 2>;

[[nodiscard]] inline SweepPair sweeps_of(const RulePair& rules, const SweepShape& shape) {
  return {&Sweep::of(rules[0], shape), &Sweep::of(rules[1], shape)};
}

/// A Sweep::Code for AVX2 or AVX-512, or null if the system lets no program make code.
[[nodiscard]] std::shared_ptr<const void> assemble(const Rule& rule, const SweepShape& shape);

}  // namespace tessarun::life::circuit

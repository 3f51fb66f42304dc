#pragma once

namespace tessarun {

/// Its parts can be summed apart, and added.
template <class Value>
struct WeightedMean {
  Value total{};
  Value weights{};

  void add(Value value, Value weight) { *this += {value * weight, weight}; }
  void operator+=(const WeightedMean& more) {
    total += more.total;
    weights += more.weights;
  }
  /// 0 if nothing has weight.
  [[nodiscard]] Value value() const { return total / (weights + 1e-30F); }
};

}  // namespace tessarun

#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

namespace tessarun {

/// A SplitMix64 stream named by a seed and a place in the problem, so that the same work draws the
/// same numbers on any rank and with any standard library.
class KeyedRandom {
 public:
  explicit KeyedRandom(std::uint64_t seed, std::initializer_list<std::uint64_t> key = {})
      : state_(seed) {
    for (const std::uint64_t part : key) state_ = next() ^ part;
  }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  /// Uniform in [0, 1).
  double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  /// Uniform in [0, bound), for a positive bound.
  int below(int bound) { return static_cast<int>(next() % static_cast<std::uint64_t>(bound)); }

 private:
  std::uint64_t state_;
};

/// Unlike std::shuffle, the same with every standard library.
template <class Item>
void shuffle(std::vector<Item>& items, KeyedRandom& random) {
  for (std::size_t count = items.size(); count > 1; --count)
    std::swap(items[count - 1], items[random.next() % count]);
}

}  // namespace tessarun

#include "common/scene/sheets.hpp"

#include <algorithm>
#include <bit>
#include <boost/pending/disjoint_sets.hpp>

#include "common/math/random.hpp"

namespace tessarun::scene {
namespace {

std::uint64_t key_of(Vector32 point) {
  // Adding 0 turns -0 into 0.
  const auto [x, y, z] = std::bit_cast<std::array<std::uint32_t, 3>>(point + Vector32{});
  return KeyedRandom(x, {y, z}).next();
}

/// Of the triangles that run along an edge in the one direction, the last; of the others, the
/// first.
struct Edge {
  std::uint64_t key = 0;  ///< Odd, or 0 in a vacant slot.
  std::uint32_t down = no_triangle;
  std::uint32_t up = no_triangle;
};

/// As a hash table, in which a key's top bits are its first slot.
std::vector<Edge> edges_of(std::span<const Corners32> triangles) {
  const int bits = static_cast<int>(std::bit_width(3 * triangles.size() + 1));
  std::vector<Edge> edges(std::size_t{1} << bits);
  // An even key is of an edge that runs down.
  std::vector<std::uint64_t> keys;
  keys.reserve(3 * triangles.size());
  for (const Corners32& corners : triangles) {
    std::uint64_t from = key_of(corners[2]);
    for (const Vector32 corner : corners) {
      const std::uint64_t to = key_of(corner);
      keys.push_back((from + to) << 1 | (from < to ? 1U : 0U));
      from = to;
    }
  }
  for (std::size_t index = 0; index < keys.size(); ++index) {
    __builtin_prefetch(&edges[keys[std::min(index + 16, keys.size() - 1)] >> (64 - bits)]);
    const std::uint64_t key = keys[index] | 1;
    std::size_t slot = key >> (64 - bits);
    while (edges[slot].key != 0 && edges[slot].key != key) slot = (slot + 1) & (edges.size() - 1);
    Edge& edge = edges[slot];
    const auto triangle = static_cast<std::uint32_t>(index / 3);
    const bool is_up = keys[index] == key;
    edge = {key, is_up ? edge.down : triangle, is_up ? std::min(edge.up, triangle) : edge.up};
  }
  return edges;
}

}  // namespace

Sheets::Sheets(std::span<const Corners32> triangles) {
  const auto count = static_cast<std::uint32_t>(triangles.size());
  boost::disjoint_sets_with_storage<> sets(count);
  std::vector<std::uint8_t> joined_edges(count);
  for (const auto& [key, down, up] : edges_of(triangles)) {
    if (down == no_triangle || up == no_triangle) continue;
    sets.union_set(down, up);
    ++joined_edges[down];
    ++joined_edges[up];
  }

  std::vector<std::uint32_t> sheet_of_set(count, no_triangle);
  std::vector<double> volumes;
  for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
    std::uint32_t& sheet = sheet_of_set[sets.find_set(triangle)];
    if (sheet == no_triangle) {
      sheet = static_cast<std::uint32_t>(all.size());
      all.emplace_back();
      volumes.push_back(0);
    }
    of_triangle.push_back(sheet);
    const auto [a, b, c] = triangles[triangle];
    const Vector span = cross((b - a).as<double>(), (c - a).as<double>());
    all[sheet].area += length(span) / 2;
    all[sheet].is_solid &= joined_edges[triangle] == 3;
    volumes[sheet] += dot(a.as<double>(), span);
  }
  for (std::size_t sheet = 0; sheet < all.size(); ++sheet)
    all[sheet].is_solid &= volumes[sheet] > 0;
}

}  // namespace tessarun::scene

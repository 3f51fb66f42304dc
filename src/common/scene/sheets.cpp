#include "common/scene/sheets.hpp"

#include <algorithm>
#include <bit>
#include <boost/pending/disjoint_sets.hpp>

#include "common/math/buckets.hpp"
#include "common/math/random.hpp"

namespace tessarun::scene {
namespace {

std::uint64_t key_of(Vector32 point) {
  // Adding 0 turns -0 into 0.
  const auto [x, y, z] = std::bit_cast<std::array<std::uint32_t, 3>>(point + Vector32{});
  return KeyedRandom(x, {y, z}).next();
}

using Edge = std::pair<std::uint64_t, std::uint32_t>;

/// The keys are spread evenly, so their top bits leave few to compare.
void sort_hashed(std::vector<Edge>& edges) {
  const int bits = static_cast<int>(std::bit_width(edges.size() / 4 + 1));
  const Buckets buckets(static_cast<std::uint32_t>(edges.size()), std::size_t{1} << bits,
                        [&](std::uint32_t edge) { return edges[edge].first >> (64 - bits); });
  std::vector<Edge> sorted;
  sorted.reserve(edges.size());
  for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    for (const std::uint32_t edge : buckets[bucket]) sorted.push_back(edges[edge]);
    std::sort(sorted.end() - std::ssize(buckets[bucket]), sorted.end());
  }
  edges = std::move(sorted);
}

}  // namespace

Sheets::Sheets(std::span<const Corners32> triangles) {
  const auto count = static_cast<std::uint32_t>(triangles.size());
  // An edge sorts just before the same edge the other way round.
  std::vector<Edge> edges;
  edges.reserve(3 * triangles.size());
  for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
    std::uint64_t from = key_of(triangles[triangle][2]);
    for (const Vector32 corner : triangles[triangle]) {
      const std::uint64_t to = key_of(corner);
      edges.emplace_back((from + to) << 1 | (from < to ? 1U : 0U), triangle);
      from = to;
    }
  }
  sort_hashed(edges);
  boost::disjoint_sets_with_storage<> sets(count);
  std::vector<std::uint8_t> joined_edges(count);
  for (std::size_t index = 1; index < edges.size(); ++index) {
    const auto [one, other] = std::pair(edges[index - 1], edges[index]);
    if ((one.first ^ other.first) != 1) continue;
    sets.union_set(one.second, other.second);
    ++joined_edges[one.second];
    ++joined_edges[other.second];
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

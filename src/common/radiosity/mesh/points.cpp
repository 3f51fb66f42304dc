#include "common/radiosity/mesh/points.hpp"

#include "common/system/pages.hpp"

namespace tessarun::radiosity {

void Points::reserve(std::size_t points) {
  make_room(positions_, points);
  make_room(divisions_, points);
  make_room(latest_from_, points);
  make_room(earlier_, points);
}

PointId Points::add(Vector position) {
  positions_.push_back(position);
  latest_from_.push_back(none);
  return static_cast<PointId>(positions_.size() - 1);
}

std::optional<PointId> Points::inside(PointId from, PointId to) const {
  for (auto index = latest_from_[std::max(from, to)]; index != none; index = earlier_[index]) {
    const Division& division = divisions_[index];
    if (std::min(division.from, division.to) == std::min(from, to)) return division.inner;
  }
  return std::nullopt;
}

void Points::chain_divisions() {
  latest_from_.assign(positions_.size(), none);
  for (const Division& division : std::exchange(divisions_, {})) note(division);
}

void Points::note(Division division) {
  std::uint32_t& latest = latest_from_.at(std::max(division.from, division.to));
  if (inside(division.from, division.to)) return;
  earlier_.push_back(std::exchange(latest, static_cast<std::uint32_t>(divisions_.size())));
  divisions_.push_back(division);
}

PointId Points::on_edge(PointId from, PointId to, double fraction, double slack) {
  const Vector start = positions_[from];
  const Vector edge = positions_[to] - start;
  const std::optional<PointId> known = inside(from, to);
  if (!known) {
    const PointId point = add(start + edge * fraction);
    note({from, to, point});
    return point;
  }
  const double known_at = dot(positions_[*known] - start, edge) / dot(edge, edge);
  if (std::abs(known_at - fraction) <= slack) return *known;
  const bool is_before = fraction < known_at;
  const double part = is_before ? known_at : 1 - known_at;
  const PointId point = on_edge(is_before ? from : to, *known,
                                (is_before ? fraction : 1 - fraction) / part, slack / part);
  note({point, is_before ? to : from, *known});
  return point;
}

}  // namespace tessarun::radiosity
